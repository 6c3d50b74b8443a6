// On a GPU the lanes of a warp run in lock step, and meet again after a branch. So a shuffle or a vote that names no
// mask is among the lanes that are at the same statement, in the same iteration and the same call. Fibers cannot see
// that, so the functions that have such operations keep it in a sheaf::kernel::Progress.
//
// Code that relies on lock step without saying so should mark its memory volatile. An access to an element of such
// memory becomes a warp operation too, and a loop that reads it lets other threads run. With -DSHEAF_LOCK_STEP, all
// memory is taken to be such.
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

/// The variables through which the lanes of a warp may talk to each other.
class Volatiles {
 public:
  void add_declared(const Source& source, Range range) {
    for (Position at = range.first; at < range.end; ++at) {
      if (source[at] != "volatile") continue;
      Position name = at;
      while (name < range.end && (source.is_word(name + 1) || is_any_of(source[name + 1], {"*", "&", "::"}))) ++name;
      if (name > at && source.is_word(name)) names_.insert(source[name]);
    }
  }

  void add_all() { are_all_ = true; }
  bool are_all() const { return are_all_; }

  bool is_subscripted_at(const Source& source, Position at) const {
    return source[at + 1] == "[" && (are_all_ ? source.is_word(at) : names_.contains(source[at]));
  }

  /// Whether the code may use one in any way.
  bool appear_in(const Source& source, Range range) const {
    for (Position at = range.first; at < range.end; ++at) {
      const bool is_qualifier = source[at] == "volatile" && !is_any_of(source[at - 1], {"asm", "__asm", "__asm__"});
      if (are_all_ || is_qualifier || names_.contains(source[at])) return true;
    }
    return false;
  }

  bool are_subscripted_in(const Source& source, Range range) const {
    for (Position at = range.first; at < range.end; ++at) {
      if (is_subscripted_at(source, at)) return true;
    }
    return false;
  }

 private:
  Names names_;
  bool are_all_ = false;
};

/// Rewrites the statements of one function.
class Tracker {
 public:
  Tracker(Source& source, const Names& functions, const Volatiles& volatiles)
      : source_(source), functions_(functions), volatiles_(volatiles) {}

  void track_body(Position open) {
    origin_ = open;
    source_.insert_after(open, " ::sheaf::kernel::Region " + region() + ";");
    track_block(open, returns_value(open));
  }

 private:
  bool returns_value(Position open) const {
    for (Position at = open; at < source_.partner(open); ++at) {
      if (source_[at] == "return" && source_[at + 1] != ";") return true;
      if (const std::optional<Position> lambda = body_of_lambda(source_, at)) at = source_.partner(*lambda);
    }
    return false;
  }

  bool matters(Range range) const { return calls(source_, range, functions_) || volatiles_.appear_in(source_, range); }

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

  // `is_final` says that control cannot leave the code by its end. Nothing is put there, or GCC would think it could,
  // and warn of a missing return.
  void track_block(Position open, bool is_final) {
    for (Position at = open + 1; at < source_.partner(open);) {
      const Range statement = statement_at(at);
      track_statement(statement, is_final && statement.end == source_.partner(open));
      at = std::max(statement.end, at + 1);
    }
  }

  // Text goes after the token before a statement, so that a pragma stays with its loop.
  void track_statement(Range statement, bool is_final) {
    if (!matters(statement)) return;
    const Position before = after_labels(statement.first) - 1;
    const Position code = start_of_code(statement.first);
    const Position last = statement.end - 1;
    if (source_[code] == "{") return track_block(code, is_final);
    source_.insert_after(before, mark(code));
    const std::vector<Range> parts = parts_of(code);
    if (parts.empty()) {
      if (!is_final && !is_any_of(source_[code], {";", "return", "break", "continue", "goto"})) {
        keep_in_step({code, last}, before);
      }
      return;
    }
    if (is_any_of(source_[code], {"if", "switch"})) {
      for (const Range part : parts) track_part(part, "", is_final);
    } else {
      ++loops_;
      source_.insert_after(before, " { ::sheaf::kernel::Region " + region() + ";");
      const std::string iteration = " const ::sheaf::kernel::Iteration " + region() + "_iteration(" + region() + ");";
      track_part(parts.front(), iteration, false);
      source_.insert_after(last, " }");
      --loops_;
    }
    if (is_final) return;
    source_.insert_after(last, mark(last));
    // The lanes that took a shorter way must not read what the others have yet to store.
    if (volatiles_.appear_in(source_, statement)) source_.insert_after(last, " ::sheaf::kernel::converge();");
  }

  void track_part(Range part, const std::string& opening, bool is_final) {
    if (opening.empty() && !matters(part)) return;
    const Position code = start_of_code(part.first);
    if (source_[code] == "{") {
      source_.insert_after(code, opening);
      return track_block(code, is_final);
    }
    source_.insert_after(part.first - 1, " {" + opening);
    track_statement(part, is_final);
    source_.insert_after(part.end - 1, " }");
  }

  /// All lanes finish the statement before any goes on. In v[i] += x, all read before any stores.
  void keep_in_step(Range expression, Position before) {
    if (source_[expression.end] != ";") return;
    if (!volatiles_.are_all() && !volatiles_.are_subscripted_in(source_, expression)) return;
    if (const std::optional<Range> value = value_stored(expression)) {
      // Not every value can pass through a template: NULL cannot.
      if (source_[value->first] != "{" && volatiles_.are_subscripted_in(source_, *value)) {
        source_.insert_after(value->first - 1, " ::sheaf::kernel::in_step(");
        source_.insert_before(value->end, ")");
      } else {
        source_.insert_after(before, " ::sheaf::kernel::converge();");
      }
    }
    source_.insert_after(expression.end, mark(expression.end) + " ::sheaf::kernel::converge();");
  }

  /// The right side, if the expression assigns to an element of volatile memory.
  std::optional<Range> value_stored(Range expression) const {
    if (!volatiles_.is_subscripted_at(source_, expression.first)) return std::nullopt;
    Position at = expression.first + 1;
    while (source_[at] == "[") at = source_.after(at);
    if (source_[at] != "=") ++at;
    if (source_[at] != "=") return std::nullopt;
    return Range{at + 1, find_outside_brackets(source_, {at + 1, expression.end}, {","})};
  }

  Source& source_;
  const Names& functions_;
  const Volatiles& volatiles_;
  Position origin_ = 0;
  int loops_ = 0;
};

struct DeviceFunction {
  std::string_view name;
  Volatiles volatiles;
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
  Volatiles global_volatiles;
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
        if (!is_inside) global_volatiles.add_declared(source, {start, end});
      } else if (find_outside_brackets(source, {start, function->body}, {"constexpr"}) == function->body) {
        const Position name = function->parameters - 1;
        const bool is_called = source[at] == "__device__" && source.is_word(name) && name != at;
        DeviceFunction entry{is_called ? source[name] : std::string_view(), global_volatiles};
        entry.volatiles.add_declared(source, {function->parameters, source.after(function->body)});
        found.emplace(function->body, std::move(entry));
        if (!is_inside) enclosing = function->body;
      }
    }
  }
  return found;
}

/// The header warp.h declares this name if the macro is defined.
bool asks_for_lock_step(const Source& source) {
  for (Position at = 0; at < source.size(); ++at) {
    if (source[at] == "sheaf_lock_step") return true;
  }
  return false;
}

}  // namespace

void track_progress(Source& source) {
  DeviceFunctions functions = find_device_functions(source);
  if (asks_for_lock_step(source)) {
    for (auto& [open, function] : functions) {
      if (!source.location(open).is_system_header) function.volatiles.add_all();
    }
  }
  // A call is matched by its name alone, which at worst tracks a function that did not need it.
  Names names = warp_operations;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (auto& [open, function] : functions) {
      const Range body = group(source, open);
      if (function.is_tracked || !(calls(source, body, names) || function.volatiles.appear_in(source, body))) continue;
      function.is_tracked = has_grown = true;
      if (!function.name.empty()) names.insert(function.name);
    }
  }
  for (const auto& [open, function] : functions) {
    if (function.is_tracked) Tracker(source, names, function.volatiles).track_body(open);
    // A program's own is empty, since on AMD's GPUs the lanes are together already.
    if (function.name == "__syncwarp") source.insert_after(open, " ::sheaf::kernel::converge();");
  }
}

}  // namespace sheaf::rewrite
