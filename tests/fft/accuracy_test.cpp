// The error is within three times FFTW's on the same data. Both are norms of the difference from FFTW's result in a
// wider type, over enough rows that chance plays no part. Where FFTW is exact, Sheaf must be.
#include <fftw3.h>

#include <array>
#include <cmath>

#include "fft/calls.hpp"

namespace sheaf::test {
namespace {

constexpr int least_points = 512;

template <class T>
struct Library;

#define SHEAF_FFTW(T, prefix)                                  \
  template <>                                                  \
  struct Library<T> {                                          \
    using Plan = prefix##plan;                                 \
    using Complex = prefix##complex;                           \
    static constexpr auto complex = prefix##plan_dft_1d;       \
    static constexpr auto from_real = prefix##plan_dft_r2c_1d; \
    static constexpr auto to_real = prefix##plan_dft_c2r_1d;   \
    static constexpr auto execute = prefix##execute;           \
    static constexpr auto destroy = prefix##destroy_plan;      \
  }

SHEAF_FFTW(float, fftwf_);
SHEAF_FFTW(double, fftw_);
SHEAF_FFTW(long double, fftwl_);

/// The reals in a row of the input, and in one of the output.
std::pair<int, int> row_reals(Domain domain, int n) {
  if (domain == Domain::complex) return {2 * n, 2 * n};
  return domain == Domain::from_real ? std::pair{n, reals_of_modes(n)} : std::pair{reals_of_modes(n), n};
}

/// Transforms packed rows with FFTW. Complex ones go forward.
template <class T>
class Fftw {
 public:
  Fftw(Domain domain, int n) : in_(row_reals(domain, n).first), out_(row_reals(domain, n).second) {
    auto* const from = reinterpret_cast<typename Library<T>::Complex*>(in_.data());
    auto* const to = reinterpret_cast<typename Library<T>::Complex*>(out_.data());
    if (domain == Domain::complex) plan_ = Library<T>::complex(n, from, to, FFTW_FORWARD, FFTW_ESTIMATE);
    if (domain == Domain::from_real) plan_ = Library<T>::from_real(n, in_.data(), to, FFTW_ESTIMATE);
    if (domain == Domain::to_real) plan_ = Library<T>::to_real(n, from, out_.data(), FFTW_ESTIMATE);
  }
  Fftw(const Fftw&) = delete;
  Fftw& operator=(const Fftw&) = delete;
  ~Fftw() { Library<T>::destroy(plan_); }

  std::vector<T> operator()(const std::vector<T>& rows) {
    std::vector<T> results;
    for (auto row = rows.begin(); row != rows.end(); row += std::ssize(in_)) {
      std::copy_n(row, in_.size(), in_.begin());
      Library<T>::execute(plan_);
      results.insert(results.end(), out_.begin(), out_.end());
    }
    return results;
  }

 private:
  std::vector<T> in_;
  std::vector<T> out_;
  typename Library<T>::Plan plan_ = nullptr;
};

template <class T>
using Wider = std::conditional_t<std::is_same_v<T, float>, double, long double>;

/// Packed rows of one length, and their transforms.
template <class T>
struct Sample {
  Domain domain;
  int length;
  std::vector<T> input{};
  std::vector<Wider<T>> exact{};
  double complex_error = 0;  ///< That of FFTW's complex transform of the same numbers.

  double error_of(const std::vector<T>& found) const {
    Wider<T> sum = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) sum += (found[i] - exact[i]) * (found[i] - exact[i]);
    return std::sqrt(static_cast<double>(sum));
  }

  /// FFTW takes longest to plan its real transforms, so they are asked only when the verdict may depend on it. At
  /// these lengths their error is at least 0.47 of the complex one's, as measured with FFTW 3.3.10.
  void judge(const std::vector<T>& found, const char* interface) const {
    const double error = error_of(found);
    if (error <= 3 * 0.42 * complex_error) return;
    const double yardstick = domain == Domain::complex ? complex_error : error_of(Fftw<T>(domain, length)(input));
    EXPECT_LE(error, 3 * yardstick) << interface << ", length " << length << ", domain " << static_cast<int>(domain)
                                    << ": " << error / yardstick << " times FFTW's error";
  }
};

template <class T>
std::vector<T> conjugates(std::vector<T> reals) {
  for (std::size_t i = 1; i < reals.size(); i += 2) reals[i] = -reals[i];
  return reals;
}

/// One for each Domain, all from one wide transform. The real input is the complex one's real part, whose modes are the
/// Hermitian part of the complex ones. Rounded, they are the input of the inverse, whose result is n times the real
/// input, plus the transform of that rounding.
template <class T>
std::array<Sample<T>, 3> draw_samples(int n, int rows, Random& random) {
  using Wide = Wider<T>;
  std::array<Sample<T>, 3> samples{{{Domain::complex, n}, {Domain::from_real, n}, {Domain::to_real, n}}};
  auto& [complex, from_real, to_real] = samples;
  const Index points = Index{n} * rows;
  complex.input.resize(2 * points);
  for (T& value : complex.input) value = static_cast<T>(0.7 * random.real<double>());  // It fills every digit.
  complex.exact = Fftw<Wide>(Domain::complex, n)({complex.input.begin(), complex.input.end()});

  std::vector<T> real_part(2 * points);
  std::vector<T> modes(2 * points);
  std::vector<T> rounding(2 * points);
  for (Index at = 0; at < points; ++at) {
    const Index k = at % n;
    const Index mirror = k == 0 ? at : at + n - 2 * k;
    real_part[2 * at] = from_real.input.emplace_back(complex.input[2 * at]);
    for (const int part : {0, 1}) {
      const Wide mode = (complex.exact[2 * at + part] + (1 - 2 * part) * complex.exact[2 * mirror + part]) / 2;
      modes[2 * at + part] = static_cast<T>(mode);
      rounding[2 * at + part] = static_cast<T>(static_cast<T>(mode) - mode);
      if (2 * k <= n) to_real.input.push_back(static_cast<T>(from_real.exact.emplace_back(mode)));
    }
  }

  Fftw<T> forward(Domain::complex, n);
  const std::vector<T> correction = forward(conjugates(rounding));
  const std::vector<T> all_modes = forward(real_part);
  const std::vector<T> all_points = forward(conjugates(modes));
  std::vector<T> half_modes;
  std::vector<T> real_points;
  for (Index at = 0; at < points; ++at) {
    to_real.exact.push_back(n * Wide{from_real.input[at]} + correction[2 * at]);
    real_points.push_back(all_points[2 * at]);
    if (2 * (at % n) <= n) half_modes.insert(half_modes.end(), {all_modes[2 * at], all_modes[2 * at + 1]});
  }
  complex.complex_error = complex.error_of(forward(complex.input));
  from_real.complex_error = from_real.error_of(half_modes);
  to_real.complex_error = to_real.error_of(real_points);
  return samples;
}

template <class T>
void check_uniform(const Sample<T>& sample, int rows) {
  const Plan plan;
  ok(hipfftMakePlan1d(plan, sample.length, type_of<T>(sample.domain), rows, nullptr));
  const DeviceArray<T> in(sample.input);
  const DeviceArray<T> out(std::vector<T>(sample.exact.size(), nan<T>));
  ok(execute(plan, sample.domain, in.get(), out.get()));
  sample.judge(out.host(), "hipFFT");
  if (sample.domain != Domain::complex) return;
  in.assign(conjugates(sample.input));
  ok(execute(plan, sample.domain, in.get(), out.get(), HIPFFT_BACKWARD));
  sample.judge(conjugates(out.host()), "hipFFT backward");
}

/// A latitude for each sample. Its fields are the rows, and then the rows times -1, and so on.
template <class T>
void check_ragged(const std::vector<Sample<T>>& samples, int rows, int copies) {
  const Domain domain = samples.front().domain;
  Grid grid{rows * copies};
  for (const Sample<T>& sample : samples) grid.add(sample.length);
  const auto sign = [&](int field) { return static_cast<T>(field / rows % 2 == 0 ? 1 : -1); };
  std::vector<T> values(grid.reals(), nan<T>);
  for (int latitude = 0; latitude < grid.count(); ++latitude) {
    const Index reals = row_reals(domain, grid.lengths[latitude]).first;
    for (int field = 0; field < grid.fields; ++field) {
      const T* const row = &samples[latitude].input[field % rows * reals];
      std::transform(row, row + reals, &values[grid.row(latitude, field)], [&](T x) { return sign(field) * x; });
    }
  }
  const DeviceArray<T> data(values);
  grid.transform(domain, data.get(), data.get());
  values = data.host();
  for (int latitude = 0; latitude < grid.count(); ++latitude) {
    const Index reals = row_reals(domain, grid.lengths[latitude]).second;
    std::vector<T> found(rows * reals);
    for (int field = 0; field < grid.fields; ++field) {
      const T* const row = &values[grid.row(latitude, field)];
      std::transform(row, row + reals, &found[field % rows * reals], [&](T x) { return sign(field) * x; });
      if (field % rows == rows - 1) samples[latitude].judge(found, "HICFFT");
    }
  }
}

/// The lengths rise, and neighbours share a ragged call. cuFFT plans so slowly that it gets only some of them.
template <class T>
void check_lengths(const std::vector<int>& lengths) {
  Random random;
  for (std::size_t next = 0, call = 0; next < lengths.size(); ++call) {
    const int shortest = lengths[next];
    const int rows = (least_points + shortest - 1) / shortest;
    std::vector<Sample<T>> direct;
    std::vector<Sample<T>> inverse;
    for (; next < lengths.size() && lengths[next] < 2 * shortest && direct.size() < 50; ++next) {
      auto samples = draw_samples<T>(lengths[next], rows, random);
      if (on_cpu() || direct.empty()) {
        for (const Sample<T>& sample : samples) check_uniform(sample, rows);
      }
      direct.push_back(std::move(samples[1]));
      inverse.push_back(std::move(samples[2]));
    }
    check_ragged(direct, rows, 1 + static_cast<int>(call % 3));
    check_ragged(inverse, rows, 3 - static_cast<int>(call % 3));
  }
}

std::vector<int> lengths_from(int first, int last, int step = 1) {
  std::vector<int> lengths;
  for (int n = first; n <= last; n += step) lengths.push_back(n);
  return lengths;
}

template <class T>
class Accuracy : public testing::Test {};
TYPED_TEST_SUITE(Accuracy, Reals, );

TYPED_TEST(Accuracy, AtShortLengths) { check_lengths<TypeParam>(lengths_from(1, 260)); }

TYPED_TEST(Accuracy, AtSomeLongerOnes) { check_lengths<TypeParam>(lengths_from(283, 5200, 47)); }

TYPED_TEST(Accuracy, AtEveryLongerOne) { check_lengths<TypeParam>(lengths_from(261, 5200)); }

// The squares of the last two's indices exceed 31 and 32 bits.
TYPED_TEST(Accuracy, AtLongPrimes) { check_lengths<TypeParam>({10'007, 20'021, 46'349, 131'071}); }

TYPED_TEST(Accuracy, OfRowsThatExceedSharedMemory) {
  check_lengths<TypeParam>({12'000, 20'000, 25'515, 32'768, 50'002, 65'537, 70'000});
}

}  // namespace
}  // namespace sheaf::test
