#include "ops/lapack/forward.hpp"

#include <deque>

#include "cpu/vendor/lapack.hpp"
#include "ops/lapack/vendor_checks.hpp"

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

void call_from_gpu(const Context& context, LapackCall call, Route route) {
  std::deque<std::vector<std::byte*>> lists;
  for (LapackArgument& argument : call.arguments) {
    auto* const array = std::get_if<LapackArray>(&argument);
    if (array == nullptr || array->batch.pointers == nullptr) continue;
    std::vector<std::byte*>& list = lists.emplace_back(call.count);
    copy(context, list.data(), array->batch.pointers, call.count * Index{sizeof(void*)});
    context.backend.streams.synchronize(context.stream);
    array->batch.pointers = list.data();
  }
  if (route == Route::lapack || !context.call_vendor(&Vendor::lapack, call)) call_on_host_copy(context, call);
}

/// The size of a subdiagonal element is that of the column which its reflection was made of.
template <class T>
void tridiagonalise(const Context& context, const LapackCall& call) {
  const auto& matrix = std::get<LapackArray>(call.arguments[2]);
  const Index n = matrix.layout.columns;
  const Matrices<T> a{matrix.members<T>(), matrix.layout.step};
  if (has_harmless_columns<T>(context, {a.batch.read_only(), matrix.layout}, call.count)) {
    const Temporary<T> original(context, n, n, call.count);
    Layout packed = matrix.layout;
    packed.step = n;
    copy_unless_failed(context, a, {original->batch, packed}, nullptr, call.count);
    call_from_gpu(context, call, Route::any);
    const auto subdiagonal = std::get<LapackArray>(call.arguments[4]).members<const Real<T>>();
    if (has_harmless_columns<Real<T>>(context, {subdiagonal, Layout::general(1, n - 1, 1)}, call.count)) return;
    copy_unless_failed(context, *original, {a.batch, matrix.layout}, nullptr, call.count);
  }
  call_from_gpu(context, call, Route::lapack);
}

}  // namespace

void require_forwarding(const Context& context) {
  if (context.dry_run != nullptr) return;
  if (context.backend.runs_on_host) return cpu::require_lapack();
  require(!context.is_capturing(), Fault::capture_unsupported,
          "the call goes to cuSOLVER or to LAPACK, which a stream that is being captured cannot wait for");
}

void forward(const Context& context, LapackCall call, Route route) {
  if (context.skips_work()) return;
  require_forwarding(context);
  if (context.backend.runs_on_host) return cpu::queue_lapack(std::move(call), context.stream);
  if (call.real_name != "sytrd") return call_from_gpu(context, std::move(call), route);
  constexpr std::array precisions{tridiagonalise<float>, tridiagonalise<double>, tridiagonalise<Complex<float>>,
                                  tridiagonalise<Complex<double>>};
  precisions[call.precision()](context, call);
}

}  // namespace sheaf::lapack
