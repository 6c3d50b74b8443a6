#include "abi/call/lapack_operands.hpp"

#include "abi/call/regions.hpp"

namespace sheaf::abi {

Selection selection(const Call& call, int at, Index n) {
  const char range = call.letter(at);
  const catalogue::Routine& routine = call.function.routine;
  if (range == 'I') return {call[routine.find("il")] - 1, call[routine.find("iu")]};
  return {0, n, range == 'V', call.value(routine.find("vl")).real(), call.value(routine.find("vu")).real()};
}

void check_selection(const Call& call, int at, Index n) {
  const catalogue::Routine& routine = call.function.routine;
  const Selection wanted = selection(call, at, n);
  if (wanted.has_bounds) {
    require(routine.parameters[at].kind != Kind::srange || wanted.lower >= 0, Fault::bad_size, ArgumentName{"vl"},
            " is ", wanted.lower, ", but must not be negative");
    require(wanted.lower < wanted.upper, Fault::bad_size, ArgumentName{"vl"}, " is ", wanted.lower,
            ", but must be less than vu, which is ", wanted.upper);
  } else if (call.letter(at) == 'I') {
    call.check_between(routine.find("il"), 1, INT64_MAX);
    call.check_between(routine.find("iu"), n > 0 ? wanted.first + 1 : 0, n);
  }
}

void check_jobs(const Call& call, int left, int right) {
  call.accepted(right);
  require(call.letter(left) != 'O' || call.letter(right) != 'O', Fault::bad_value, ArgumentName{call.name(right)},
          " and ", call.name(left), " cannot both overwrite A");
}

void check_element_type(const Call& call, int at) {
  require(!catalogue::is_unknown(call[at]), Fault::not_supported, ArgumentName{call.name(at)}, " is ",
          catalogue::given_value(call[at]), ", which is no type that Sheaf computes in");
  const Datatype type = call.datatype(at);
  require(type == Datatype::f32 || type == Datatype::f64 || catalogue::is_complex(type), Fault::not_supported,
          ArgumentName{call.name(at)}, " must be a real or complex type of 32 or 64 bits");
}

Forwarding::Forwarding(const Call& call, std::string_view real_name, std::string_view complex_name, Index count)
    : call_(call), made_{real_name, complex_name, call.function.types[0], {}, count} {}

Forwarding& Forwarding::word(int at) {
  const catalogue::Routine& routine = call_.function.routine;
  const Kind kind = routine.parameters[at].kind;
  if (catalogue::letters_of(kind).first != 0) return letter(call_.letter(at));
  if (kind == Kind::value) {
    made_.arguments.emplace_back(call_.value(at).real());
    return *this;
  }
  if (kind != Kind::array) return integer(call_[at]);

  const catalogue::Operand& operand = *std::ranges::find(routine.operands, at, &catalogue::Operand::data);
  const Layout layout = layout_of(operand.storage(call_.words));
  const Index stride = operand.stride < 0 ? 1 : call_[operand.stride];
  const Batch<std::byte> batch = call_.function.lists(operand)
                                     ? scattered(call_.pointer<std::byte* const>(at))
                                     : strided(call_.pointer<std::byte>(at), stride * size_of(call_.type(at)));
  made_.arguments.emplace_back(LapackArray{.batch = batch,
                                           .type = call_.type(at),
                                           .layout = layout,
                                           .has_step = operand.step >= 0,
                                           .is_written = operand.access != catalogue::Access::in,
                                           .holds_pivots = operand.name == "ipiv"});
  longest_side_ = std::max({longest_side_, layout.rows, layout.columns});
  return *this;
}

Forwarding& Forwarding::finite(int at) {
  std::get<LapackArray>(word(at).made_.arguments.back()).must_be_finite = true;
  return *this;
}

Forwarding& Forwarding::letter(char given) {
  made_.arguments.emplace_back(given);
  return *this;
}

Forwarding& Forwarding::integer(Index given) {
  made_.arguments.emplace_back(given);
  return *this;
}

Forwarding& Forwarding::add(Of type, LapackWork work) {
  work.type = type == Of::ints ? Datatype::i32 : call_.function.types[type == Of::elements ? 0 : 1];
  if (type != Of::reals_if_complex || made_.is_complex()) made_.arguments.emplace_back(work);
  return *this;
}

Forwarding& Forwarding::work(Of type, Index size) { return add(type, {made_.type, size}); }

Forwarding& Forwarding::queried(Of type, Index more) {
  return add(type, lapack::queried_work(made_.type, longest_side_, more));
}

Forwarding& Forwarding::info(int* entries) {
  made_.arguments.emplace_back(LapackInfo{entries});
  return *this;
}

void Forwarding::run(const Context& context, bool has_work) {
  if (has_work && made_.count > 0) return lapack::forward(context, std::move(made_));
  for (const catalogue::Operand& operand : call_.function.routine.operands) {
    if (operand.batching == catalogue::Batching::packed)
      lapack::clear(context, call_.pointer<int>(operand.data), made_.count);
  }
}

}  // namespace sheaf::abi
