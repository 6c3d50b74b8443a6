#include "abi/rocfft/rocfft.hpp"

#include <cstdio>
#include <optional>

#include "abi/arguments.hpp"
#include "abi/products.hpp"
#include "ops/fft/uniform.hpp"

struct rocfft_plan_t {
  std::optional<sheaf::fft::UniformPlan> made;
  int sign = 0;  ///< Of the exponent.
};

namespace sheaf::abi {

template <>
rocfft_status report(const char* routine) noexcept {
  static constexpr std::array<std::pair<std::string_view, rocfft_status>, 6> by_argument{{
      {"dimensions", rocfft_status_invalid_dimensions},
      {"in_array_type", rocfft_status_invalid_array_type},
      {"out_array_type", rocfft_status_invalid_array_type},
      {"an offset", rocfft_status_invalid_offset},
      {"work_buffer", rocfft_status_invalid_work_buffer},
      {"buf", rocfft_status_failure},
  }};
  const Fault fault = explain(routine);
  try {
    throw;
  } catch (const Error& error) {
    for (const auto& [argument, status] : by_argument) {
      if (error.argument() == argument) return status;
    }
  } catch (...) {
    // It is about no argument.
  }
  return status_of<rocfft_status>(fault);
}

namespace rocfft {
namespace {

const fft::UniformPlan& made_of(rocfft_plan plan) {
  require(plan != nullptr, Fault::null_handle, "plan is null");
  require(plan->made.has_value(), Fault::null_handle, "the plan could not be made");
  return *plan->made;
}

fft::Precision decode_precision(rocfft_precision precision) {
  require(precision != rocfft_precision_half, Fault::not_supported, "half precision is not supported");
  return decode_range<fft::Precision>("precision", precision, rocfft_precision_single, rocfft_precision_double);
}

/// The name of a list of buffers, and those of its entries.
using BufferNames = std::array<const char*, 3>;

std::array<fft::Array, 2> arrays_of(const runtime::Context& context, const BufferNames& names, void** list,
                                    bool is_planar) {
  check_pointer(names[0], list);
  if (context.backend.is_checked) audit_array(context, names[0], list, is_planar ? 2 : 1, check::Reader::host);
  return {{{names[1], list[0]}, {names[2], is_planar ? list[1] : nullptr}}};
}

std::string describe(const FftSide& side, const FftAxes& axes) {
  std::string text = side.is_real ? "real" : side.is_hermitian ? "hermitian" : "complex";
  if (!side.is_real) text += side.is_planar ? " planar" : " interleaved";
  text += ", strides";
  for (std::size_t axis = axes.size() - 1; axis > 0; --axis) text += message(' ', axes[axis].*side.step);
  return text + message(", distance ", axes[0].*side.step);
}

}  // namespace

void create_plan(rocfft_plan* plan, const Shape& shape, rocfft_precision precision,
                 rocfft_plan_description description) {
  create("plan", plan);
  const rocfft_plan_description_t described = description != nullptr ? *description : rocfft_plan_description_t{};
  FftLayout layout = layout_of(shape, described);
  const bool is_forward =
      shape.type == rocfft_transform_type_complex_forward || shape.type == rocfft_transform_type_real_forward;
  (*plan)->sign = is_forward ? -1 : 1;
  (*plan)->made.emplace(std::move(layout), decode_precision(precision), described.scale);
}

void destroy(rocfft_plan plan) { delete plan; }

void work_size(rocfft_plan plan, std::size_t* bytes) { pointee("size_in_bytes", bytes) = made_of(plan).work_bytes(); }

void print(rocfft_plan plan) {
  const fft::UniformPlan& made = made_of(plan);
  const FftLayout& layout = made.layout();
  const FftAxes& axes = layout.in_place.empty() ? layout.out_of_place : layout.in_place;
  std::string lengths;
  for (std::size_t axis = axes.size() - 1; axis > 0; --axis) lengths += message(' ', axes[axis].size);
  const std::string text =
      message("transform: ", layout.domain == FftDomain::complex ? "complex" : "real",
              plan->sign < 0 ? " forward" : " inverse", layout.in_place.empty() ? ", not in place" : ", in place",
              "\nprecision: ", made.precision() == fft::Precision::in_double ? "double" : "single",
              "\nlengths:", lengths, "\nbatch: ", axes[0].size, "\ninput: ", describe(FftSide::input(layout), axes),
              "\noutput: ", describe(FftSide::output(layout), axes), "\nscale: ", made.scale(), '\n');
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void set_work_buffer(rocfft_execution_info info, void* buffer, std::size_t bytes) {
  check_pointer("info", info);
  check_pointer("work_buffer", buffer);
  info->work_buffer = buffer;
  info->work_bytes = bytes;
}

void execute(rocfft_plan plan, void** in, void** out, rocfft_execution_info info) {
  const fft::UniformPlan& made = made_of(plan);
  if (made.is_empty()) return;
  const auto [stream, work_buffer, work_bytes] = info != nullptr ? *info : rocfft_execution_info_t{};
  require(work_buffer == nullptr || work_bytes >= made.work_bytes(), Fault::bad_size, ArgumentName{"work_buffer"},
          " has ", work_bytes, " bytes, but the plan needs ", made.work_bytes());

  const runtime::Context context{.stream = static_cast<Stream>(stream)};
  const FftLayout& layout = made.layout();
  const bool in_place = !layout.in_place.empty();
  const auto from = arrays_of(context, {"in_buffer", "in_buffer[0]", "in_buffer[1]"}, in, layout.in_is_planar);
  const auto to =
      in_place ? from : arrays_of(context, {"out_buffer", "out_buffer[0]", "out_buffer[1]"}, out, layout.out_is_planar);
  made.execute(context, {plan->sign, in_place, from, to, {"work_buffer", work_buffer}});
}

void write_version(char* text, std::size_t bytes) {
  const std::string version =
      message(rocfft_version_major, '.', rocfft_version_minor, '.', rocfft_version_patch, '.', rocfft_version_tweak);
  check_pointer("buf", text);
  require(bytes > version.size(), Fault::bad_value, "len is ", bytes, ", but the version needs ", version.size() + 1);
  text[version.copy(text, version.size())] = '\0';
}

}  // namespace rocfft
}  // namespace sheaf::abi
