// A preprocessed source as tokens, and the edits that are made to it.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sheaf::rewrite {

/// The number of a token.
using Position = std::size_t;

/// The tokens from `first` to `end` - 1.
struct Range {
  Position first;
  Position end;

  bool contains(Position at) const { return at >= first && at < end; }
};

/// A place in the files that were preprocessed.
struct Location {
  std::string_view file;  ///< As a line marker spells it between its quotes.
  long long line;
  bool is_system_header;
};

inline bool is_any_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

/// Comments and directives are not tokens, and stay as they are. Each > is a token of its own, unless it is part of ->
/// or >=. Edits do not change what the tokens read as, and hold no line breaks.
class Source {
 public:
  /// Throws a SyntaxError if brackets do not pair. The text must outlive this.
  explicit Source(std::string_view text);

  Position size() const { return tokens_.size(); }

  /// Empty beyond either end.
  std::string_view operator[](Position at) const { return at < size() ? tokens_[at].text : std::string_view(); }

  /// An identifier or a keyword.
  bool is_word(Position at) const { return at < size() && tokens_[at].is_word; }

  /// The other bracket of a pair of (), [] or {}. For any other token it is the token itself.
  Position partner(Position at) const { return at < size() ? tokens_[at].partner : at; }

  /// The next token, or the one after the whole group that this one opens.
  Position after(Position at) const { return std::max(at, partner(at)) + 1; }

  /// The tokens on one line.
  std::string spelled(Range range) const;

  void replace(Position at, std::string text);
  void erase(Range range);
  /// These go after whatever has been inserted at the same place.
  void insert_before(Position at, const std::string& text) { edits_[at].before += text; }
  void insert_after(Position at, const std::string& text) { edits_[at].after += text; }

  std::string edited() const;

  Location location(Position at) const;

  [[noreturn]] void fail(Position at, const std::string& reason) const;

 private:
  struct Token {
    std::string_view text;
    Position partner;
    bool is_word;
  };

  struct Edit {
    std::string before;
    std::string replacement;  ///< Empty if the token stays.
    std::string after;
  };

  /// Its location is that of the line which it ends on.
  struct LineMarker {
    const char* end;
    Location location;
  };

  void note_directive(std::string_view directive);
  void pair_brackets();

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<LineMarker> markers_;
  std::map<Position, Edit> edits_;
};

}  // namespace sheaf::rewrite
