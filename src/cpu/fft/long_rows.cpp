#include "cpu/fft/long_rows.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <memory>

#include "cpu/fft/factors.hpp"
#include "cpu/threads/parallel.hpp"
#include "cpu/tuning/fft_tables.hpp"
#include "cpu/workspace.hpp"
#include "kernels/roots.hpp"

namespace sheaf::cpu::fft {

using kernels::Roots;

namespace {

/// Scratch arrays start on multiples of this many elements, which are whole cache lines.
constexpr Index aligned_elements = 8;

template <class T>
Complex<T> get(const Strided<T>& row, Index at) {
  return {row.re[at * row.step], row.im[at * row.step]};
}

template <class T>
void put(const Strided<T>& row, Index at, Complex<T> value) {
  row.re[at * row.step] = value.re;
  row.im[at * row.step] = value.im;
}

template <class Work>
void for_each_element(Index count, Work work) {
  parallel_ranges(count, static_cast<Index>(grain_cycles), [&](Index begin, Index end) {
    for (Index at = begin; at < end; ++at) work(at);
  });
}

/// Exchanging the parts on both sides turns a transform into its inverse.
template <class T>
Strided<T> exchanged_if(bool condition, const Strided<T>& row) {
  return condition ? Strided<T>{row.im, row.re, row.step} : row;
}

}  // namespace

template <class T>
bool FourStep<T>::suits(Index size) {
  const Index shorter = middle_divisor(size);
  return shorter >= larger(4, bundle_kernel<T>().lanes) && size / shorter <= larger(longest_in_lanes, 8 * shorter);
}

template <class T>
FourStep<T>::FourStep(Index size, Planner<T>& planner)
    : first_(planner.line(middle_divisor(size), false)),
      second_(planner.line(size / first_.length, false)),
      // An odd number of cache lines spreads a column over all the sets of a cache.
      pitch_((ceil_div(first_.length, aligned_elements) | 1) * aligned_elements) {
  const Index lanes = bundle_kernel<T>().lanes;
  const Roots roots(size);
  twiddles_.of_vectors.reserve(ceil_div(second_.length, lanes) * first_.length);
  for (Index line = 0; line < second_.length; line += lanes) {
    for (Index k = 0; k < first_.length; ++k) twiddles_.of_vectors.push_back(roots.at<T>(line * k));
  }
  twiddles_.of_lanes.resize(2 * lanes * first_.length);
  for (Index k = 0; k < first_.length; ++k) {
    T* const slot = &twiddles_.of_lanes[2 * lanes * k];
    for (Index lane = 0; lane < lanes; ++lane) put<T>({slot, slot + lanes, 1}, lane, roots.at<T>(lane * k % size));
  }
}

template <class T>
double FourStep<T>::cycles() const {
  return (first_.cycles * static_cast<double>(second_.length) + second_.cycles * static_cast<double>(first_.length)) /
         static_cast<double>(bundle_kernel<T>().lanes);
}

template <class T>
void FourStep<T>::transform(const Request<T>& request, Complex<T>* scratch) const {
  const auto& [domain, sign, scale, in, out] = request;
  const Strided<T> matrix = interleaved(scratch);
  transform_lines<T>({&first_, {domain, sign, 1, in.every(second_.length), matrix}, &twiddles_},
                     one_loop({second_.length, in.step, 2 * pitch_}));
  transform_lines<T>({&second_, {domain, sign, scale, matrix.every(pitch_), out.every(first_.length)}},
                     one_loop({first_.length, 2, out.step}));
}

template <class T>
LongRows<T>::LongRows(Index length, bool is_real, Planner<T>& planner)
    : length_(length),
      size_(is_real && length % 2 == 0 ? length / 2 : length),
      staged_size_(is_real ? round_up(size_, aligned_elements) : 0),
      four_step_(FourStep<T>::suits(size_) ? size_ : smooth_length(2 * size_ - 1), planner) {
  if (size_ < length) untangling_ = untangling_factors<T>(length);
  const Index padded = four_step_.size();
  if (padded == size_) return;

  const Roots roots(2 * size_);
  std::vector<Complex<double>> kernel(padded);
  chirp_.reserve(size_);
  for (Index j = 0, square = 0; j < size_; square = (square + 2 * j + 1) % (2 * size_), ++j) {
    const auto root = roots.at<long double>(square);
    chirp_.push_back({static_cast<T>(root.re), static_cast<T>(root.im)});
    kernel[j] = {static_cast<double>(root.re / padded), static_cast<double>(-root.im / padded)};
    kernel[(padded - j) % padded] = kernel[j];
  }
  Planner<double> precise_planner;
  const FourStep<double> precise(padded, precise_planner);
  std::vector<Complex<double>> scratch(precise.scratch_size());
  precise.transform({FftDomain::complex, -1, 1, interleaved(kernel.data()), interleaved(kernel.data())},
                    scratch.data());
  chirp_spectrum_.reserve(padded);
  for (const auto [re, im] : kernel) chirp_spectrum_.push_back({static_cast<T>(re), static_cast<T>(im)});
}

template <class T>
LongRows<T>::~LongRows() {
  std::free(spare_);
}

template <class T>
void LongRows<T>::transform_complex(const Request<T>& request, Complex<T>* scratch) const {
  if (chirp_.empty()) return four_step_.transform(request, scratch);
  const Strided<T> in = exchanged_if(request.sign > 0, request.in);
  const Strided<T> out = exchanged_if(request.sign > 0, request.out);
  const Index padded = four_step_.size();
  const Strided<T> row = interleaved(scratch);
  for_each_element(padded, [&](Index j) { scratch[j] = j < size_ ? get(in, j) * chirp_[j] : Complex<T>{}; });
  four_step_.transform({FftDomain::complex, -1, 1, row, row}, scratch + padded);
  for_each_element(padded, [&](Index k) { scratch[k] = scratch[k] * chirp_spectrum_[k]; });
  four_step_.transform({FftDomain::complex, 1, 1, row, row}, scratch + padded);
  for_each_element(size_, [&](Index k) { put(out, k, request.scale * (scratch[k] * chirp_[k])); });
}

template <class T>
void LongRows<T>::transform_halved(const Request<T>& request, Complex<T>* staged, Complex<T>* scratch) const {
  const auto untangle = [&](const Strided<T>& from, const Strided<T>& to, bool is_inverse, T weight) {
    for_each_element(size_ / 2, [&](Index pair) {
      const Index k = pair + 1;
      const Complex<T> a = get(from, k);
      const Complex<T> b = conjugate(get(from, size_ - k));
      const Complex<T> odd = (a - b) * conjugate_if(is_inverse, untangling_[k]);
      put(to, k, weight * (a + b + odd));
      put(to, size_ - k, weight * conjugate(a + b - odd));
    });
  };
  const auto& [domain, sign, scale, in, out] = request;
  if (domain == FftDomain::real_to_complex) {
    transform_complex({FftDomain::complex, sign, 1, in.in_pairs(), out}, scratch);
    const Complex<T> first = get(out, 0);
    put(out, 0, {scale * (first.re + first.im), 0});
    put(out, size_, {scale * (first.re - first.im), 0});
    untangle(out, out, false, scale / 2);
  } else {
    const T nyquist = in.re[size_ * in.step];
    staged[0] = scale * Complex<T>{in.re[0] + nyquist, in.re[0] - nyquist};
    untangle(in, interleaved(staged), true, scale);
    transform_complex({FftDomain::complex, sign, 1, interleaved(staged), out.in_pairs()}, scratch);
  }
}

template <class T>
void LongRows<T>::transform_odd(const Request<T>& request, Complex<T>* staged, Complex<T>* scratch) const {
  const Strided<T>& in = request.in;
  const Strided<T>& out = request.out;
  const bool is_inverse = request.domain == FftDomain::complex_to_real;
  for_each_element(size_, [&](Index j) {
    if (!is_inverse || j == 0) {
      staged[j] = {in.re[j * in.step], 0};
    } else {
      staged[j] = 2 * j < size_ ? get(in, j) : conjugate(get(in, size_ - j));
    }
  });
  transform_complex({FftDomain::complex, request.sign, request.scale, interleaved(staged), interleaved(staged)},
                    scratch);
  staged[0].im = 0;
  if (is_inverse) return for_each_element(size_, [&](Index j) { out.re[j * out.step] = staged[j].re; });
  for_each_element(size_ / 2 + 1, [&](Index k) { put(out, k, staged[k]); });
}

template <class T>
void LongRows<T>::transform_row(const Request<T>& request, Complex<T>* scratch) const {
  if (request.domain == FftDomain::complex) return transform_complex(request, scratch);
  if (size_ < length_) return transform_halved(request, scratch, scratch + staged_size_);
  transform_odd(request, scratch, scratch + staged_size_);
}

template <class T>
void LongRows<T>::transform(const Request<T>& request, const Loops& loops) const {
  const Index scratch_size = staged_size_ + std::ssize(chirp_spectrum_) + four_step_.scratch_size();
  const Index scratch_bytes = scratch_size * Index{sizeof(Complex<T>)};
  const Index rows = count_of(loops);
  const auto transform_rows = [&](Index begin, Index end, Complex<T>* scratch) {
    for (Index row = begin; row < end; ++row) {
      const Offsets at = offsets_of(loops, row);
      transform_row({request.domain, request.sign, request.scale, request.in.from(at.in), request.out.from(at.out)},
                    scratch);
    }
  };
  if (scratch_bytes <= private_row_bytes) {
    const double cycles = four_step_.cycles() * static_cast<double>(rows);
    const int useful = team_for(cycles, grain_cycles);
    const int team = 2 * rows > useful ? static_cast<int>(smaller(rows, useful)) : 1;  // Or they share each row.
    return parallel_ranges(rows, team, help_for(cycles, grain_cycles, team), [&](Index begin, Index end) {
      thread_local Workspace space;
      transform_rows(begin, end, space.reserve<Complex<T>>(scratch_size));
    });
  }
  std::unique_ptr<void, void (*)(void*)> scratch(spare_.exchange(nullptr), std::free);
  if (scratch == nullptr) {
    constexpr Index huge_page = 2 << 20;
    scratch.reset(std::aligned_alloc(huge_page, round_up(scratch_bytes, huge_page)));
    if (scratch == nullptr) throw std::bad_alloc();
    madvise(scratch.get(), scratch_bytes, MADV_HUGEPAGE);
  }
  transform_rows(0, rows, static_cast<Complex<T>*>(scratch.get()));
  std::free(spare_.exchange(scratch.release()));
}

template class FourStep<float>;
template class FourStep<double>;
template class LongRows<float>;
template class LongRows<double>;

}  // namespace sheaf::cpu::fft
