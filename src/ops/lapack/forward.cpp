#include "ops/lapack/forward.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "cpu/vendor/lapack.hpp"

namespace sheaf::lapack {
namespace {

void copy(const Context& context, void* to, const void* from, Index bytes) {
  context.backend.memory.copy({.to = to, .from = from, .width = static_cast<std::size_t>(bytes)}, context.stream);
}

/// Some members of an array, packed in host memory.
class HostCopy {
 public:
  /// Points the array to the copy.
  HostCopy(LapackArray& array, Index members)
      : original_(array),
        column_bytes_(array.layout.rows * size_of(array.type)),
        member_bytes_(column_bytes_ * array.layout.columns),
        bytes_(members * member_bytes_) {
    array.batch = strided(bytes_.data(), member_bytes_);
    array.layout.step = array.layout.rows;
  }

  /// An output comes too, since the routine may leave parts of it alone.
  void fetch(const Context& context, Index first, Index members) { transfer(context, first, members, true); }

  void put_back(const Context& context, Index first, Index members) {
    if (original_.is_written) transfer(context, first, members, false);
  }

 private:
  void transfer(const Context& context, Index first, Index members, bool to_host) {
    const Layout& layout = original_.layout;
    const Batch<std::byte>& batch = original_.batch;
    const bool has_gaps = layout.columns > 1 && layout.step != layout.rows;
    const bool is_one_run = !has_gaps && batch.pointers == nullptr && batch.stride == member_bytes_;
    const auto width = static_cast<std::size_t>(has_gaps ? column_bytes_ : member_bytes_ * (is_one_run ? members : 1));
    const auto height = static_cast<std::size_t>(has_gaps ? layout.columns : 1);
    const auto pitch = has_gaps ? static_cast<std::size_t>(layout.step * size_of(original_.type)) : width;
    for (Index member = 0; member < (is_one_run ? 1 : members); ++member) {
      std::byte* const host = bytes_.data() + member * member_bytes_;
      std::byte* const device = batch[first + member];
      context.backend.memory.copy(
          to_host ? Copy{host, device, width, height, width, pitch} : Copy{device, host, width, height, pitch, width},
          context.stream);
    }
  }

  LapackArray original_;
  Index column_bytes_;
  Index member_bytes_;
  std::vector<std::byte> bytes_;
};

void call_on_host_copy(const Context& context, LapackCall& call) {
  cpu::require_lapack();
  constexpr Index budget = 64 << 20;
  Index member_bytes = 1;
  for (const LapackArgument& argument : call.arguments) {
    const auto* array = std::get_if<LapackArray>(&argument);
    if (array != nullptr && !array->is_empty())
      member_bytes += array->layout.rows * array->layout.columns * size_of(array->type);
  }
  const Index count = call.count;
  const Index chunk = even_piece(count, larger(1, budget / member_bytes));

  std::deque<HostCopy> copies;
  std::vector<int> infos(chunk);
  int* info = nullptr;
  for (LapackArgument& argument : call.arguments) {
    auto* const array = std::get_if<LapackArray>(&argument);
    if (array != nullptr && !array->is_empty()) copies.emplace_back(*array, chunk);
    if (auto* const given = std::get_if<LapackInfo>(&argument)) info = std::exchange(given->entries, infos.data());
  }
  for (Index first = 0; first < count; first += chunk) {
    call.count = smaller(chunk, count - first);
    for (HostCopy& each : copies) each.fetch(context, first, call.count);
    context.backend.streams.synchronize(context.stream);
    cpu::call_lapack(call);
    for (HostCopy& each : copies) each.put_back(context, first, call.count);
    if (info != nullptr) copy(context, info + first, infos.data(), call.count * Index{sizeof(int)});
    context.backend.streams.synchronize(context.stream);
  }
}

template <class T>
bool has_harmless_columns(const Context& context, const LapackArray& array, Index count) {
  using R = Real<T>;
  const Index columns = array.layout.columns * count;
  const auto sizes = context.scratch<R>(columns);
  context.run(MeasureColumns<T>{{array.members<const T>(), array.layout}, sizes.data(), count});
  return std::ranges::all_of(download(context, sizes.data(), columns),
                             [](R size) { return size == 0 || is_harmless_exponent<R>(std::ilogb(size)); });
}

/// A vendor's reductions sum squares unscaled, so only LAPACK gets a matrix near an end of the range.
bool is_safe_with_vendor(const Context& context, const LapackCall& call) {
  if (call.real_name != "sytrd" && call.real_name != "gebrd") return true;
  const auto& matrix = std::get<LapackArray>(call.arguments[2]);
  constexpr std::array checks{has_harmless_columns<float>, has_harmless_columns<double>,
                              has_harmless_columns<Complex<float>>, has_harmless_columns<Complex<double>>};
  return checks[call.precision()](context, matrix, call.count);
}

}  // namespace

void require_forwarding(const Context& context) {
  if (context.dry_run != nullptr) return;
  if (context.backend.runs_on_host) return cpu::require_lapack();
  require(!context.is_capturing(), Fault::capture_unsupported,
          "the call goes to cuSOLVER or to LAPACK, which a stream that is being captured cannot wait for");
}

void forward(const Context& context, LapackCall call) {
  if (context.skips_work()) return;
  require_forwarding(context);
  if (context.backend.runs_on_host) return cpu::queue_lapack(std::move(call), context.stream);

  const bool is_safe = is_safe_with_vendor(context, call);
  std::deque<std::vector<std::byte*>> lists;
  for (LapackArgument& argument : call.arguments) {
    auto* const array = std::get_if<LapackArray>(&argument);
    if (array == nullptr || array->batch.pointers == nullptr) continue;
    std::vector<std::byte*>& list = lists.emplace_back(call.count);
    copy(context, list.data(), array->batch.pointers, call.count * Index{sizeof(void*)});
    context.backend.streams.synchronize(context.stream);
    array->batch.pointers = list.data();
  }
  if (!is_safe || !context.call_vendor(&Vendor::lapack, call)) call_on_host_copy(context, call);
}

}  // namespace sheaf::lapack
