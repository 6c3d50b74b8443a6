#include "rewrite/source.hpp"

#include <charconv>

#include "rewrite/rewrite.hpp"

namespace sheaf::rewrite {
namespace {

// Each of the functions below takes the rest of the text, and gives the length of what it starts with.

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '\\' ||
         static_cast<unsigned char>(c) >= 0x80;
}

std::size_t through(std::string_view rest, std::string_view closing, std::size_t from) {
  const std::size_t found = rest.find(closing, from);
  return found == std::string_view::npos ? rest.size() : found + closing.size();
}

std::size_t line_length(std::string_view rest) { return std::min(rest.find('\n'), rest.size()); }

/// One that is not closed ends with its line, and the compiler will say so.
std::size_t quoted_length(std::string_view rest) {
  std::size_t at = 1;
  for (; at < rest.size() && rest[at] != '\n'; ++at) {
    if (rest[at] == rest[0]) return at + 1;
    if (rest[at] == '\\' && at + 1 < rest.size() && rest[at + 1] != '\n') ++at;
  }
  return at;
}

std::size_t raw_string_length(std::string_view rest) {
  const std::size_t open = rest.find('(');
  if (open == std::string_view::npos) return rest.size();
  return through(rest, ')' + std::string(rest.substr(1, open - 1)) + '"', open);
}

std::size_t number_length(std::string_view rest) {
  std::size_t at = 1;
  for (; at < rest.size(); ++at) {
    const bool is_sign =
        (rest[at] == '+' || rest[at] == '-') && is_any_of(rest.substr(at - 1, 1), {"e", "E", "p", "P"});
    const bool is_separator = rest[at] == '\'' && at + 1 < rest.size() && is_word_character(rest[at + 1]);
    if (!is_word_character(rest[at]) && rest[at] != '.' && !is_sign && !is_separator) break;
  }
  return at;
}

struct Lexeme {
  std::size_t length;
  bool is_word = false;
};

Lexeme first_token(std::string_view rest) {
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) return {number_length(rest)};
  const auto word = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_word_character) - rest.begin());
  const std::string_view prefix = rest.substr(0, word);
  const std::string_view tail = rest.substr(word);
  if (tail.starts_with('"') && is_any_of(prefix, {"R", "u8R", "uR", "UR", "LR"})) {
    return {word + raw_string_length(tail)};
  }
  if ((tail.starts_with('"') || tail.starts_with('\'')) && is_any_of(prefix, {"", "u8", "u", "U", "L"})) {
    return {word + quoted_length(tail)};
  }
  if (word > 0) return {word, true};
  for (const std::string_view symbol : {"...", "::", "->", "<<", "<=", ">=", "==", "!=", "--"}) {
    if (rest[0] == symbol[0] && rest.starts_with(symbol)) return {symbol.size()};
  }
  return {1};
}

}  // namespace

Source::Source(std::string_view text) : text_(text), markers_{{text.begin(), {"<input>", 1, false}}} {
  bool starts_line = true;
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t length = 1;
    if (rest[0] == '\n') {
      starts_line = true;
    } else if (rest[0] == '#' && starts_line) {
      length = line_length(rest);
      note_directive(rest.substr(0, length));
    } else if (rest[0] == '/' && rest.starts_with("//")) {
      length = line_length(rest);
    } else if (rest[0] == '/' && rest.starts_with("/*")) {
      length = through(rest, "*/", 2);
    } else if (static_cast<unsigned char>(rest[0]) > ' ') {
      const Lexeme token = first_token(rest);
      length = token.length;
      tokens_.push_back({rest.substr(0, length), size(), token.is_word});
      starts_line = false;
    }
    rest.remove_prefix(length);
  }
  pair_brackets();
}

// A line marker reads: # 12 "file" flags
void Source::note_directive(std::string_view directive) {
  const std::size_t open = directive.find('"');
  const std::size_t close = directive.rfind('"');
  int next_line = 0;
  if (!directive.starts_with("# ") || open == close ||
      std::from_chars(directive.begin() + 2, directive.end(), next_line).ec != std::errc()) {
    return;
  }
  const bool is_system_header = directive.find('3', close) != std::string_view::npos;
  markers_.push_back(
      {directive.end(), {directive.substr(open + 1, close - open - 1), next_line - 1LL, is_system_header}});
}

void Source::pair_brackets() {
  constexpr std::string_view opening = "([{";
  constexpr std::string_view closing = ")]}";
  std::vector<Position> open;
  for (Position at = 0; at < size(); ++at) {
    const char first = tokens_[at].text[0];
    if (opening.find(first) != std::string_view::npos) open.push_back(at);
    const std::size_t kind = closing.find(first);
    if (kind == std::string_view::npos) continue;
    if (open.empty()) fail(at, "this " + spelled({at, at + 1}) + " closes nothing");
    if (tokens_[open.back()].text[0] != opening[kind]) break;
    tokens_[at].partner = open.back();
    tokens_[open.back()].partner = at;
    open.pop_back();
  }
  if (!open.empty()) fail(open.back(), "this " + spelled({open.back(), open.back() + 1}) + " is not closed");
}

std::string Source::spelled(Range range) const {
  std::string text;
  for (Position at = range.first; at < std::min(range.end, size()); ++at) {
    const std::string_view token = tokens_[at].text;
    if (token.find('\n') != std::string_view::npos) fail(at, "a string of several lines cannot stand here");
    if (at > range.first && tokens_[at - 1].text.end() != token.begin()) text += ' ';
    text += token;
  }
  return text;
}

void Source::replace(Position at, std::string text) { edits_[at].replacement = std::move(text); }

void Source::erase(Range range) {
  for (Position at = range.first; at < std::min(range.end, size()); ++at) {
    std::string blank(tokens_[at].text);
    std::ranges::replace_if(
        blank, [](char c) { return c != '\n'; }, ' ');
    replace(at, std::move(blank));
  }
}

std::string Source::edited() const {
  std::string result;
  const char* copied = text_.begin();
  for (const auto& [at, edit] : edits_) {
    const std::string_view token = tokens_.at(at).text;
    result.append(copied, token.begin()).append(edit.before);
    result.append(edit.replacement.empty() ? token : edit.replacement).append(edit.after);
    copied = token.end();
  }
  return result.append(copied, text_.end());
}

Location Source::location(Position at) const {
  const char* place = at < size() ? tokens_[at].text.begin() : text_.end();
  const LineMarker& marker = *std::prev(std::ranges::upper_bound(markers_, place, {}, &LineMarker::end));
  Location found = marker.location;
  found.line += std::count(marker.end, place, '\n');
  return found;
}

void Source::fail(Position at, const std::string& reason) const {
  const Location place = location(at);
  throw SyntaxError(std::string(place.file) + ':' + std::to_string(place.line) + ": error: " + reason);
}

}  // namespace sheaf::rewrite
