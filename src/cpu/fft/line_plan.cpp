#include "cpu/fft/line_plan.hpp"

#include "cpu/fft/factors.hpp"
#include "cpu/fft/lines.hpp"
#include "cpu/tuning/fft_tables.hpp"
#include "kernels/roots.hpp"

namespace sheaf::cpu::fft {

using kernels::Roots;

namespace {

template <class T>
std::vector<Complex<T>> symmetric_matrix(Index radix) {
  const Roots roots(radix);
  std::vector<Complex<T>> matrix;
  matrix.reserve(radix / 2 * (radix / 2));
  for (Index j = 1; j <= radix / 2; ++j) {
    for (Index k = 1; k <= radix / 2; ++k) matrix.push_back(roots.at<T>(j * k % radix));
  }
  return matrix;
}

/// For a stage that begins transforms of `size`, whose elements are runs of `run` slots.
template <class T>
std::vector<Complex<T>> twiddles_of(Index size, Index radix, Index run) {
  const Roots roots(size);
  std::vector<Complex<T>> twiddles;
  twiddles.reserve(size / radix * run * (radix - 1));
  for (Index j = 0; j < size / radix; ++j) {
    for (Index k = 1; k < radix; ++k) twiddles.push_back(roots.at<T>(j * k));
    for (Index copy = 0; copy < (run - 1) * (radix - 1); ++copy) twiddles.push_back(twiddles.end()[1 - radix]);
  }
  return twiddles;
}

/// Adds one dimension of Good and Thomas's mapping, in which a step is `run` slots. Input k is the sum of each
/// dimension's index times `size` over its length, and an output's index in a dimension is its remainder.
void add_dimension(const PrimePower& power, Index size, Index run, Places& in, Places& out) {
  Places in_part(power.value);
  Places out_part(power.value);
  for (Index index = 0; index < power.value; ++index) {
    in_part[index * (size / power.value) % power.value] = static_cast<std::int32_t>(index * run);
    Index reversed = 0;
    Index rest = index;
    for (const Index radix : power.radices) {
      reversed = reversed * radix + rest % radix;
      rest /= radix;
    }
    out_part[index] = static_cast<std::int32_t>(reversed * run);
  }
  for (Index first = 0; first < size; first += power.value) {
    for (Index index = 0; index < power.value; ++index) {
      in[first + index] += in_part[index];
      out[first + index] += out_part[index];
    }
  }
}

}  // namespace

template <class T>
std::vector<Complex<T>> untangling_factors(Index n) {
  const Roots roots(n);
  std::vector<Complex<T>> factors(n / 4 + 1);
  for (Index k = 0; k <= n / 4; ++k) {
    const Complex<T> root = roots.at<T>(k);
    factors[k] = {root.im, -root.re};
  }
  return factors;
}
template std::vector<Complex<float>> untangling_factors(Index);
template std::vector<Complex<double>> untangling_factors(Index);

// With g the primitive root, output g^q needs the sum over j of element g^j times the root to the power g^(j + q). Two
// forward transforms give just such sums, if the product between them is with the inverse transform of those roots.
template <class T>
Rader<T> Planner<T>::rader(Index prime, Index length) {
  const Index half = prime / 2;
  const Index generator = primitive_root(prime);
  const Roots roots(prime);
  const Roots twists(prime - 1);
  Rader<T> made;
  made.convolution = stages(length);
  std::vector<Complex<double>> kernels(2 * length);
  for (Index t = 0, power = 1; t < smaller(length, 2 * half - 1); ++t, power = power * generator % prime) {
    const auto root = roots.at<long double>(power);
    const auto twist = twists.at<long double>(t);
    kernels[t] = {static_cast<double>(root.re / length), 0};
    kernels[length + t] = {static_cast<double>(root.im * twist.im / length),
                           static_cast<double>(root.im * twist.re / length)};
    if (t >= half) continue;
    made.powers.push_back(static_cast<std::int32_t>(power));
    made.twists.push_back(twists.at<T>(t));
  }

  const LinePlan<double> plan = Planner<double>().line(length, false);
  const Strided<double> both = interleaved(kernels.data());
  transform_lines<double>({&plan, {FftDomain::complex, 1, 1, both, both}}, one_loop({2, 2 * length, 2 * length}));

  made.cosines.resize(length);
  made.sines.resize(length);
  made.next.resize(length);
  for (Index k = 0; k < length; ++k) {
    const Index slot = made.convolution->out[k];
    made.cosines[slot] = {static_cast<T>(kernels[k].re), static_cast<T>(kernels[k].im)};
    made.sines[slot] = {static_cast<T>(kernels[length + k].re), static_cast<T>(kernels[length + k].im)};
    made.next[slot] = made.convolution->in[k];
  }
  return made;
}

template <class T>
Stage<T> Planner<T>::untwiddled_stage(Index radix, Index stride) {
  if (!radices_.contains(radix)) {
    Stage<T> made{};
    made.radix = radix;
    if (const Index length = rader_length(radix); length > 0) {
      made.rader = std::make_shared<const Rader<T>>(rader(radix, length));
    } else if (radix % 2 == 1) {
      made.matrix = std::make_shared<const std::vector<Complex<T>>>(symmetric_matrix<T>(radix));
    }
    radices_[radix] = std::move(made);
  }
  Stage<T> stage = radices_[radix];
  stage.stride = stride;
  return stage;
}

template <class T>
std::shared_ptr<const Stages<T>> Planner<T>::stages(Index size) {
  if (const auto known = stages_.find(size); known != stages_.end()) return known->second;
  Stages<T> made{size, {}, Places(size + 1), Places(size + 1)};
  made.in[size] = made.out[size] = static_cast<std::int32_t>(size);
  Index run = size;
  for (const PrimePower& power : prime_powers(size)) {
    run /= power.value;
    add_dimension(power, size, run, made.in, made.out);
    Index left = power.value;
    for (const Index radix : power.radices) {
      Stage<T>& stage = made.list.emplace_back(untwiddled_stage(radix, left / radix * run));
      if (left > radix) stage.twiddles = twiddles_of<T>(left, radix, run);
      left /= radix;
      const Stages<T>* inner = stage.rader ? stage.rader->convolution.get() : nullptr;
      made.scratch_slots = larger(made.scratch_slots, inner ? 3 * inner->size + inner->scratch_slots : radix);
    }
  }
  return stages_[size] = std::make_shared<const Stages<T>>(std::move(made));
}

template <class T>
LinePlan<T> Planner<T>::line(Index length, bool is_real) {
  const bool is_halved = is_real && length % 2 == 0;
  const Index size = is_halved ? length / 2 : length;
  return {length, stages(size), is_halved ? untangling_factors<T>(length) : std::vector<Complex<T>>{},
          static_cast<double>(size) * (transfer_cost + stages_cost(size))};
}

template class Planner<float>;
template class Planner<double>;

}  // namespace sheaf::cpu::fft
