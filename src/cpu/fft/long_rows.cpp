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

/// The size itself if both sides of its matrix fill the lanes and neither is too long for them, or else that of a
/// convolution.
template <class T>
Index four_step_size(Index size) {
  const Index shorter = middle_divisor(size);
  const bool suits =
      shorter >= larger(4, bundle_kernel<T>().lanes) && size / shorter <= larger(longest_in_lanes, 8 * shorter);
  return suits ? size : smooth_length(2 * size - 1);
}

}  // namespace

template <class T>
double LongRows<T>::cycles_for(Index size) {
  const Index padded = four_step_size<T>(size);
  const Index shorter = middle_divisor(padded);
  const auto pass = [&](Index length) {
    const Index vectors = ceil_div(padded / length, bundle_kernel<T>().lanes);
    return static_cast<double>(vectors * length) * (transfer_cost + 2 * twiddle_cost + stages_cost(length));
  };
  const double cycles = long_row_cost + pass(shorter) + pass(padded / shorter);
  return padded == size ? cycles : 2 * cycles + chirp_cost * static_cast<double>(padded);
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
    for (Index lane = 0; lane < lanes; ++lane)
      Strided<T>{slot, slot + lanes, 1}.put(lane, roots.at<T>(lane * k % size));
  }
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
      size_(complex_size(length, is_real)),
      staged_size_(is_real ? round_up(size_, aligned_elements) : 0),
      cycles_(cycles_for(size_)),
      four_step_(four_step_size<T>(size_), planner) {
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
  for_each_element(padded, [&](Index j) { scratch[j] = j < size_ ? in.get(j) * chirp_[j] : Complex<T>{}; });
  four_step_.transform({FftDomain::complex, -1, 1, row, row}, scratch + padded);
  for_each_element(padded, [&](Index k) { scratch[k] = scratch[k] * chirp_spectrum_[k]; });
  four_step_.transform({FftDomain::complex, 1, 1, row, row}, scratch + padded);
  for_each_element(size_, [&](Index k) { out.put(k, request.scale * (scratch[k] * chirp_[k])); });
}

template <class T>
void LongRows<T>::transform_halved(const Request<T>& request, Complex<T>* staged, Complex<T>* scratch) const {
  const auto& [domain, sign, scale, in, out] = request;
  const bool is_inverse = domain == FftDomain::complex_to_real;
  const Untangling<T> row{size_, untangling_.data(),    is_inverse,
                          scale, is_inverse ? in : out, is_inverse ? interleaved(staged) : out};
  const auto untangle = [&] {
    parallel_ranges(size_ / 2, static_cast<Index>(grain_cycles),
                    [&](Index begin, Index end) { bundle_kernel<T>().untangle(row, begin + 1, end + 1); });
  };
  if (is_inverse) {
    const T nyquist = in.re[size_ * in.step];
    staged[0] = scale * Complex<T>{in.re[0] + nyquist, in.re[0] - nyquist};
    untangle();
    transform_complex({FftDomain::complex, -1, 1, interleaved(staged), out.in_pairs()}, scratch);
  } else {
    transform_complex({FftDomain::complex, -1, 1, in.in_pairs(), out}, scratch);
    const Complex<T> first = out.get(0);
    out.put(0, {scale * (first.re + first.im), 0});
    out.put(size_, {scale * (first.re - first.im), 0});
    untangle();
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
      staged[j] = 2 * j < size_ ? in.get(j) : conjugate(in.get(size_ - j));
    }
  });
  transform_complex({FftDomain::complex, request.sign, request.scale, interleaved(staged), interleaved(staged)},
                    scratch);
  staged[0].im = 0;
  if (is_inverse) return for_each_element(size_, [&](Index j) { out.re[j * out.step] = staged[j].re; });
  for_each_element(size_ / 2 + 1, [&](Index k) { out.put(k, staged[k]); });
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
    const double cycles = cycles_ * static_cast<double>(rows);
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
