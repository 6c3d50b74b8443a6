// On a GPU the lanes of a warp run in lock step, and meet again after a branch. So a shuffle or a vote that names no
// mask is among the lanes that are at the same statement, in the same iteration and the same call. Fibers cannot see
// that, so the functions that have such operations keep it in a sheaf::kernel::Progress.
//
// Code that relies on lock step without saying so marks its memory volatile. A store to an element of such memory
// becomes a warp operation too, and a loop that reads it lets other threads run.
#include <set>
#include <utility>

#include "rewrite/passes.hpp"
#include "rewrite/syntax.hpp"

namespace sheaf::rewrite {
namespace {

using Names = std::set<std::string_view>;

const Names warp_operations{"__activemask",
                            "__all",
                            "__any",
                            "__ballot",
                            "__ballot64",
                            "__match_all",
                            "__match_any",
                            "__shfl",
                            "__shfl_down",
                            "__shfl_up",
                            "__shfl_xor",
                            "__syncwarp",
                            "__threadfence_block",
                            "__builtin_amdgcn_wave_barrier"};

Range group(const Source& source, Position open) { return {open, source.after(open)}; }

bool calls(const Source& source, Range range, const Names& functions) {
  for (Position at = range.first; at < range.end; ++at) {
    if (is_any_of(source[at + 1], {"(", "<"}) && functions.contains(source[at])) return true;
  }
  return false;
}

bool mentions(const Source& source, Range range, const Names& variables) {
  for (Position at = range.first; at < range.end; ++at) {
    if (source[at] == "volatile" || variables.contains(source[at])) return true;
  }
  return false;
}

void add_volatile_names(const Source& source, Range range, Names& names) {
  for (Position at = range.first; at < range.end; ++at) {
    if (source[at] != "volatile") continue;
    Position name = at;
    while (name < range.end && (source.is_word(name + 1) || is_any_of(source[name + 1], {"*", "&", "::"}))) ++name;
    if (name > at && source.is_word(name)) names.insert(source[name]);
  }
}

/// Rewrites the statements of one function.
class Tracker {
 public:
  Tracker(Source& source, const Names& functions, const Names& volatiles)
      : source_(source), functions_(functions), volatiles_(volatiles) {}

  void track_body(Position open) {
    origin_ = open;
    source_.insert_after(open, " ::sheaf::kernel::Region " + region() + ";");
    track_block(open);
  }

 private:
  bool matters(Range range) const { return calls(source_, range, functions_) || mentions(source_, range, volatiles_); }

  Position after_labels(Position at) const {
    while (true) {
      if (source_[at] == "case") {
        at = find_outside_brackets(source_, {at, source_.size()}, {":"});
        if (source_[at] != ":") return at;
        ++at;
      } else if (source_.is_word(at) && source_[at + 1] == ":") {
        at += 2;
      } else {
        return at;
      }
    }
  }

  /// The statements directly inside a branch or a loop. Any other statement has none.
  std::vector<Range> parts_of(Position at) const {
    const std::string_view keyword = source_[at];
    if (keyword == "do") return {statement_at(at + 1)};
    const Position header = source_[at + 1] == "constexpr" ? at + 2 : at + 1;
    if (!is_any_of(keyword, {"if", "switch", "for", "while"}) || source_[header] != "(") return {};
    const Range first = statement_at(source_.after(header));
    if (keyword == "if" && source_[first.end] == "else") return {first, statement_at(first.end + 1)};
    return {first};
  }

  Position start_of_code(Position at) const {
    at = after_labels(at);
    while (after_attribute(source_, at) != at) at = after_attribute(source_, at);
    return at;
  }

  Range statement_at(Position first) const {
    Position at = start_of_code(first);
    if (source_[at] == "{") return {first, source_.after(at)};
    if (const std::vector<Range> parts = parts_of(at); !parts.empty()) {
      if (source_[at] != "do") return {first, parts.back().end};
      at = parts.back().end;
    }
    at = find_outside_brackets(source_, {at, source_.size()}, {";"});
    return {first, source_[at] == ";" ? at + 1 : at};
  }

  std::string region() const { return "sheaf_region_" + std::to_string(origin_) + "_" + std::to_string(loops_); }
  std::string mark(Position at) const { return " " + region() + ".reach(" + std::to_string(at - origin_) + ");"; }

  void track_block(Position open) {
    for (Position at = open + 1; at < source_.partner(open);) {
      const Range statement = statement_at(at);
      track_statement(statement);
      at = std::max(statement.end, at + 1);
    }
  }

  // Text goes after the token before a statement, so that a pragma stays with its loop.
  void track_statement(Range statement) {
    if (!matters(statement)) return;
    const Position before = after_labels(statement.first) - 1;
    const Position code = start_of_code(statement.first);
    const Position last = statement.end - 1;
    if (source_[code] == "{") return track_block(code);
    source_.insert_after(before, mark(code));
    const std::vector<Range> parts = parts_of(code);
    if (parts.empty()) return keep_in_step({code, last}, before);
    if (is_any_of(source_[code], {"if", "switch"})) {
      for (const Range part : parts) track_part(part, "");
    } else {
      ++loops_;
      source_.insert_after(before, " { ::sheaf::kernel::Region " + region() + ";");
      track_part(parts.front(), " const ::sheaf::kernel::Iteration " + region() + "_iteration(" + region() + ");");
      source_.insert_after(last, " }");
      --loops_;
    }
    source_.insert_after(last, mark(last));
    // The lanes that took a shorter way must not read what the others have yet to store.
    if (mentions(source_, statement, volatiles_)) source_.insert_after(last, " ::sheaf::kernel::converge();");
  }

  void track_part(Range part, const std::string& opening) {
    if (opening.empty() && !matters(part)) return;
    const Position code = start_of_code(part.first);
    if (source_[code] == "{") {
      source_.insert_after(code, opening);
      return track_block(code);
    }
    source_.insert_after(part.first - 1, " {" + opening);
    track_statement(part);
    source_.insert_after(part.end - 1, " }");
  }

  /// In v[i] += x, all lanes read before any stores, and all store before any goes on.
  void keep_in_step(Range expression, Position before) {
    Position at = expression.first + 1;
    if (!volatiles_.contains(source_[expression.first]) || source_[at] != "[") return;
    while (source_[at] == "[") at = source_.after(at);
    if (source_[at] != "=") ++at;
    if (source_[at] != "=" || source_[expression.end] != ";") return;
    const Range value{at + 1, find_outside_brackets(source_, {at + 1, expression.end}, {","})};
    if (mentions(source_, value, volatiles_) && source_[value.first] != "{") {
      source_.insert_after(at, " ::sheaf::kernel::in_step(");
      source_.insert_before(value.end, ")");
    } else {
      source_.insert_after(before, " ::sheaf::kernel::converge();");
    }
    source_.insert_after(expression.end, mark(expression.end) + " ::sheaf::kernel::converge();");
  }

  Source& source_;
  const Names& functions_;
  const Names& volatiles_;
  Position origin_ = 0;
  int loops_ = 0;
};

struct DeviceFunction {
  std::string_view name;
  Names volatiles;
  bool is_tracked = false;
};

/// By the { of its body.
using DeviceFunctions = std::map<Position, DeviceFunction>;

/// The name that calls of a lambda use, if it initialises a variable.
std::string_view name_of_lambda(const Source& source, Position open) {
  return source[open - 1] == "=" && source.is_word(open - 2) ? source[open - 2] : std::string_view();
}

/// Those that are qualified as device code, the lambdas in them, and any other lambda that has a warp operation. A
/// constexpr function can have none.
DeviceFunctions find_device_functions(const Source& source) {
  DeviceFunctions found;
  Names global_volatiles;
  Position enclosing = 0;
  for (Position at = 0; at < source.size(); ++at) {
    const bool is_inside = !found.empty() && group(source, enclosing).contains(at);
    if (const std::optional<Position> body = body_of_lambda(source, at)) {
      if (!is_inside && !calls(source, group(source, *body), warp_operations)) continue;
      found[*body] = {name_of_lambda(source, at), is_inside ? found[enclosing].volatiles : global_volatiles};
    } else if (is_any_of(source[at], {"__device__", "__global__", "__managed__", "__shared__"})) {
      const Position start = start_of_declaration(source, at);
      const std::optional<Function> function = function_defined_at(source, at);
      if (!function) {
        const Position end = find_outside_brackets(source, {at, source.size()}, {";", "(", "="});
        if (!is_inside) add_volatile_names(source, {start, end}, global_volatiles);
      } else if (find_outside_brackets(source, {start, function->body}, {"constexpr"}) == function->body) {
        const Position name = function->parameters - 1;
        const bool is_called = source[at] == "__device__" && source.is_word(name) && name != at;
        DeviceFunction entry{is_called ? source[name] : std::string_view(), global_volatiles};
        add_volatile_names(source, {function->parameters, source.after(function->body)}, entry.volatiles);
        found.emplace(function->body, std::move(entry));
        if (!is_inside) enclosing = function->body;
      }
    }
  }
  return found;
}

}  // namespace

void track_progress(Source& source) {
  DeviceFunctions functions = find_device_functions(source);
  // A call is matched by its name alone, which at worst tracks a function that did not need it.
  Names names = warp_operations;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (auto& [open, function] : functions) {
      const Range body = group(source, open);
      if (function.is_tracked || !(calls(source, body, names) || mentions(source, body, function.volatiles))) continue;
      function.is_tracked = has_grown = true;
      if (!function.name.empty()) names.insert(function.name);
    }
  }
  for (const auto& [open, function] : functions) {
    if (function.is_tracked) Tracker(source, names, function.volatiles).track_body(open);
  }
}

}  // namespace sheaf::rewrite
