// Batches of transforms of one size, through hipFFT.
#include <hipfft/hipfft.h>

#include "workloads/fourier_check.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

template <class T>
Contestant sheaf_contestant(UniformFourier<T> x) {
  constexpr bool is_float = std::is_same_v<T, float>;
  using Mode = std::conditional_t<is_float, hipfftComplex, hipfftDoubleComplex>;
  hipfftType type = is_float ? HIPFFT_C2C : HIPFFT_Z2Z;
  if (x.domain == Domain::real_to_complex) type = is_float ? HIPFFT_R2C : HIPFFT_D2Z;
  if (x.domain == Domain::complex_to_real) type = is_float ? HIPFFT_C2R : HIPFFT_Z2D;
  hipfftHandle made = nullptr;
  ok(hipfftPlanMany(&made, static_cast<int>(x.sizes.size()), x.sizes.data(), nullptr, 1, 0, nullptr, 1, 0, type,
                    x.count));
  return {"Sheaf", [x, plan = std::shared_ptr<std::remove_pointer_t<hipfftHandle>>(made, hipfftDestroy)] {
            auto* const in = reinterpret_cast<Mode*>(x.in);
            auto* const out = reinterpret_cast<Mode*>(x.out);
            if (x.domain == Domain::complex)
              ok(pick<T>(hipfftExecC2C, hipfftExecZ2Z)(plan.get(), in, out, HIPFFT_FORWARD));
            if (x.domain == Domain::real_to_complex) ok(pick<T>(hipfftExecR2C, hipfftExecD2Z)(plan.get(), x.in, out));
            if (x.domain == Domain::complex_to_real) ok(pick<T>(hipfftExecC2R, hipfftExecZ2D)(plan.get(), in, x.out));
            finish();
          }};
}

template <class T>
bool members_are_correct(const UniformFourier<T>& x, const std::vector<T>& period, const std::vector<T>& out) {
  Member<T> member{x.sizes, x.domain != Domain::complex, period, 0};
  for (Index index = 0; index < x.count; ++index) {
    member.start = index * member.points() * (member.is_real ? 1 : 2);
    if (x.domain == Domain::complex_to_real) {
      if (!member.is_restored(&out[member.start])) return false;
      continue;
    }
    const T* const modes = &out[2 * index * member.modes()];
    if (!member.keeps_energy(modes)) return false;
    if ((x.count - 1 - index) % (x.count / 50 + 1) == 0 && !member.has_right_modes(modes)) return false;
  }
  return true;
}

template <class T>
void run(Contest& contest, const std::vector<int>& sizes, int count, Domain domain) {
  std::string name = joined(count, " of ", sizes[0]);
  for (std::size_t d = 1; d < sizes.size(); ++d) name += joined('x', sizes[d]);
  name += joined(std::array{" c2c ", " r2c ", " c2r "}[static_cast<int>(domain)], type_name<T>());
  if (!contest.wants(name)) return;

  const auto period = random_period<T>(1);
  const Member<T> member{sizes, domain != Domain::complex, period, 0};
  const Index point_reals = count * member.points() * (member.is_real ? 1 : 2);
  const Index mode_reals = 2 * count * member.modes();
  const bool is_inverse = domain == Domain::complex_to_real;
  const DeviceArray<T> original(is_inverse ? mode_reals : point_reals, period);
  const DeviceArray<T> in(is_inverse ? mode_reals : point_reals);
  const DeviceArray<T> out(is_inverse ? point_reals : mode_reals, period);
  if (is_inverse) sheaf_contestant<T>({Domain::real_to_complex, sizes, count, out.get(), original.get()}).run();

  const UniformFourier<T> problem{domain, sizes, count, in.get(), out.get()};
  contest.run({.name = name,
               .flops = 2.5 * static_cast<double>(point_reals) * std::log2(member.points()),
               .bytes = static_cast<double>((point_reals + mode_reals) * sizeof(T)),
               .sheaf = sheaf_contestant(problem),
               .peers = Peer<UniformFourier<T>>::contestants(sheaf_backend(), problem),
               .poison = [&] { in.assign(original), out.poison(), finish(); },
               .is_correct = [&] { return members_are_correct(problem, period, out.host()); }});
}

void uniform_fft(Contest& contest) {
  const auto run_all = [&](const std::vector<int>& sizes, int count) {
    for (const Domain domain : {Domain::complex, Domain::real_to_complex, Domain::complex_to_real}) {
      run<double>(contest, sizes, count, domain);
      run<float>(contest, sizes, count, domain);
    }
  };
  const int batch_points = on_gpu() ? 1 << 24 : 1 << 22;
  for (const int length : {64, 360, 1024, 1283, 4096}) run_all({length}, batch_points / length);
  for (const auto& sizes : std::vector<std::vector<int>>{{1 << 22}, {1024, 1024}, {96, 96, 96}, {128, 128, 128}}) {
    run_all(sizes, 1);
  }
}

const Workload workload("fft", uniform_fft);

}  // namespace
}  // namespace sheaf::bench
