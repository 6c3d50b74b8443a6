#include "harness/inputs.hpp"

#include <limits>

#include "harness/solver_inputs.hpp"

namespace sheaf::harness {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr Index repeated = 100'003;  // Large operands that are only timed repeat this many elements.

/// The values of one member.
class Source {
 public:
  Source(const Call& call, const Operand& operand, Numbers numbers, std::uint64_t seed)
      : name_(operand.name),
        layout_(call.layout(operand)),
        numbers_(numbers),
        state_(seed * 0x9e3779b97f4a7c15 + 1),
        is_complex_(catalogue::is_complex(call.type(operand))),
        is_whole_(numbers == Numbers::integers || call.type(operand) == Datatype::i8 ||
                  call.type(operand) == Datatype::i32),
        is_unread_(operand.access == catalogue::Access::out ||
                   (operand.factor >= 0 && call.scalars[operand.factor] == 0.0)),
        solver_(call.routine().is_judged_by_residuals ? solver_elements(call, operand) : nullptr),
        is_inverted_(name_ == "A" && (call.has("diag") || call.routine().domain == "lapack")),
        has_unit_diagonal_(name_ == "A" && call.letter("diag") == 'U'),
        is_definite_(call.routine().name.starts_with("po")),
        shift_(call.routine().name == "getrf" ? 3 : 0),
        spread_(numbers == Numbers::steady
                    ? 1e-3 / static_cast<double>(layout_.height())
                    : 0.25 / std::sqrt(static_cast<double>(larger(layout_.height(), layout_.width())))) {}

  bool is_uniform() const { return !solver_ && !is_inverted_ && name_.size() == 1; }

  Value operator()(Index i, Index j) {
    if (is_unread_ || (has_unit_diagonal_ && i == j)) return {nan, nan};
    if (solver_) return solver_(i, j, any());
    if (is_inverted_) return dominant(i, j);
    if (name_.size() > 1) return special(j);
    const Value value = any();
    return is_whole_ ? Value(std::round(4 * value.real()), std::round(4 * value.imag())) : value;
  }

 private:
  /// Between -1 and 1.
  double real() {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return static_cast<double>(static_cast<std::int64_t>(state_) >> 11) * 0x1p-52;
  }

  Value any() { return {real(), is_complex_ ? real() : 0}; }

  /// Each column has one large element, which for an LU factorisation is off the diagonal.
  Value dominant(Index i, Index j) {
    const Value value = any();
    if (i != (shift_ == 0 ? j : (j + shift_) % layout_.rows)) return spread_ * value;
    return (is_definite_ ? 1 : value / std::abs(value)) * (numbers_ == Numbers::steady ? 1 : 1.5 + 0.4 * real());
  }

  Value special(Index j) {
    if (name_ == "ipiv")
      return static_cast<double>(j + 1) + std::floor(std::fabs(real()) * static_cast<double>(layout_.columns - j));
    if (name_ == "param" && numbers_ == Numbers::steady) return j == 0 ? -1 : j == 2 ? -0.8 : j == 3 ? 0.8 : 0.6;
    if (name_ == "param" && j == 0) return std::floor(2 * real());
    // Reference BLAS loses part of a modified rotation that it rescales twice, so only one weight is extreme.
    if (name_ == "d1" || name_ == "d2") return std::exp2((name_ == "d1" ? 30 : 1) * real());
    return any();
  }

  std::string_view name_;
  Placement layout_;
  Numbers numbers_;
  std::uint64_t state_;
  bool is_complex_;
  bool is_whole_;
  bool is_unread_;
  SolverElements solver_;
  bool is_inverted_;
  bool has_unit_diagonal_;
  bool is_definite_;
  Index shift_;
  double spread_;
};

}  // namespace

void make_member(const Call& call, const Operand& operand, Numbers numbers, std::uint64_t seed, std::byte* member,
                 Index size) {
  const Placement layout = call.layout(operand);
  Source source(call, operand, numbers, seed);
  if (numbers == Numbers::steady && source.is_uniform() && size == layout.rows * layout.columns && size > repeated) {
    const Index bytes = size_of(call.type(operand));
    for (Index at = 0; at < repeated; ++at) store(call.type(operand), member + at * bytes, source(0, 0));
    for (Index at = repeated; at < size; at += repeated)
      std::memcpy(member + at * bytes, member, smaller(repeated, size - at) * bytes);
    return;
  }
  const Datatype type = call.type(operand);
  const auto put = [&, bytes = size_of(type)](Index at, Value value) { store(type, member + at * bytes, value); };
  const Value padding = operand.access == catalogue::Access::in ? Value(nan, nan) : Value(-77, -77);
  for (Index at = 0; at < size; ++at) put(at, padding);
  for (Index j = 0; j < layout.columns; ++j) {
    for (Index i = layout.first_row(j); i < layout.end_row(j); ++i) {
      if (const Index at = layout.at(i, j); at >= 0 && at < size) put(at, source(i, j));
    }
  }
}

}  // namespace sheaf::harness
