#include "abi/blas/checked.hpp"

#include "abi/blas/regions.hpp"
#include "check/audit.hpp"

namespace sheaf::abi {
namespace {

void add_scalars(check::Audit& audit, const Context& context, const Call& call) {
  const auto& parameters = call.routine.family.parameters;
  for (int at = 0; at < std::ssize(parameters); ++at) {
    if (parameters[at].kind != catalogue::Kind::scalar) continue;
    audit.add_scalar({.name = std::string(parameters[at].name),
                      .data = call.pointer<const void>(at),
                      .element_bytes = size_of(call.routine.type(parameters[at].type, call.words)),
                      .reader = context.scalar_reader()});
  }
}

}  // namespace

void audit_call(const Context& context, const Call& call, bool has_work) {
  check::Audit audit(context.backend, context.stream);
  if (has_work) add_scalars(audit, context, call);  // First, since the rest reads them.
  for (const catalogue::Operand& operand : call.routine.family.operands) {
    const bool is_result = operand.batching == catalogue::Batching::packed;
    if (is_result || (has_work && (operand.access != catalogue::Access::in || is_read(context, call, operand)))) {
      audit.add(region_of(context, call, operand));
    }
  }
  audit.finish();
}

}  // namespace sheaf::abi
