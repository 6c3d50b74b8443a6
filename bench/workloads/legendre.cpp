// The ragged grouped GEMM of ecTrans's Legendre transform, on a cubic octahedral grid.
#include <sheaf/hicblas.h>

#include <numbers>

#include "workloads/product_check.hpp"
#include "workloads/spectral.hpp"

namespace sheaf::bench {
namespace {

/// The sines of the northern Gaussian latitudes, from the pole: the roots of a Legendre polynomial.
std::vector<double> gaussian_latitudes(int truncation) {
  const int degree = 2 * (truncation + 1);
  std::vector<double> roots;
  for (int j = 1; j <= truncation + 1; ++j) {
    double mu = std::cos(std::numbers::pi * (j - 0.25) / (degree + 0.5));
    for (int step = 0; step < 5; ++step) {
      const double value = std::legendre(degree, mu);
      mu -= value * (1 - mu * mu) / (degree * (std::legendre(degree - 1, mu) - mu * value));
    }
    roots.push_back(mu);
  }
  return roots;
}

/// How many latitudes of the reduced grid carry a wavenumber.
int latitudes_with(int wavenumber, const std::vector<double>& mu) {
  int j = 1;
  while (static_cast<int>((15 + 4 * j) / (3 - mu[j - 1] * mu[j - 1])) - 1 < wavenumber) ++j;
  return static_cast<int>(mu.size()) - j + 1;
}

int padded(int extent) { return (extent + 7) / 8 * 8; }

/// The symmetric or the antisymmetric part of one transform. Wavenumber 0 is not among the groups.
struct Transform {
  Transform(Resolution resolution, bool is_inverse)
      : inverse(is_inverse), mu(gaussian_latitudes(resolution.truncation)) {
    const int m = 2 * resolution.fields;
    const int ld = padded(m);
    for (int w = 1; w <= resolution.truncation; w += resolution.ranks) {
      const int latitudes = latitudes_with(w, mu);
      const int degrees = (resolution.truncation - w + (resolution.is_symmetric ? 3 : 2)) / 2;
      const int n = inverse ? latitudes : degrees;
      const int k = inverse ? degrees : latitudes;
      groups.push_back({m, n, k, size_a, ld, size_b, padded(latitudes), size_c, ld});
      size_a += Index{ld} * padded(k);
      size_b += Index{padded(latitudes)} * padded(degrees);
      size_c += Index{ld} * padded(n);
      flops += 2.0 * m * n * k;
      elements += 1.0 * m * k + 1.0 * k * n + 1.0 * m * n;
    }
  }

  bool inverse;
  std::vector<double> mu;
  std::vector<Product> groups;
  Index size_a = 0;
  Index size_b = 0;
  Index size_c = 0;
  double flops = 0;
  double elements = 0;
};

/// B for a transform of every wavenumber, with the normalised associated Legendre functions. Near the poles they are
/// subnormal in float.
std::vector<float> true_functions(const Transform& transform) {
  std::vector<float> table(transform.size_b);
  int w = 0;
  for (const Product& group : transform.groups) {
    ++w;
    const auto coupling = [&](int l) { return std::sqrt((1.0 * l * l - w * w) / (4.0 * l * l - 1)); };
    const int latitudes = transform.inverse ? group.n : group.k;
    const int degrees = transform.inverse ? group.k : group.n;
    for (int j = 0; j < latitudes; ++j) {
      const double mu = transform.mu[transform.mu.size() - latitudes + j];
      double previous = 0;
      double current = 1;
      for (int l = 1; l <= w; ++l) current *= std::sqrt((1 - mu * mu) * (2 * l + 1) / (2 * l));
      for (int l = w; l < w + 2 * degrees; ++l) {
        if ((l - w) % 2 == 0) table[group.b + j + Index{(l - w) / 2} * group.ldb] = static_cast<float>(current);
        previous = std::exchange(current, (mu * current - coupling(l) * previous) / coupling(l + 1));
      }
    }
  }
  return table;
}

template <class T>
Contestant sheaf_contestant(const Ragged<T>& problem, int resolution_id) {
  const auto each = [&](auto Product::*field) {
    std::vector<std::remove_cvref_t<decltype(Product{}.*field)>> values;
    values.reserve(problem.groups.size());
    for (const Product& group : problem.groups) values.push_back(group.*field);
    return values;
  };
  return {"Sheaf", [&problem, resolution_id, n = each(&Product::n), k = each(&Product::k), a = each(&Product::a),
                    b = each(&Product::b), ldb = each(&Product::ldb), c = each(&Product::c)] {
            const Product& first = problem.groups.front();
            const std::size_t stream = 0;
            const auto routine = pick<T>(hipblas_sgemm_wrapper_grouped, hipblas_dgemm_wrapper_grouped);
            routine(resolution_id, 1, 'N', problem.transposes_b ? 'T' : 'N', first.m, n.data(), k.data(), 1, problem.a,
                    first.lda, a.data(), problem.b, ldb.data(), b.data(), 0, problem.c, first.ldc, c.data(),
                    static_cast<int>(n.size()), &stream, nullptr);
          }};
}

template <class T>
std::string name_of(Resolution resolution, bool inverse, bool true_values) {
  return joined('T', resolution.truncation, " f", resolution.fields, " r", resolution.ranks,
                inverse ? " inverse " : " direct ", type_name<T>(), true_values ? " true" : "");
}

template <class T>
void pose(Resolution resolution, bool inverse, bool true_values, bool with_peers, const Visit& visit) {
  const Transform transform(resolution, inverse);
  const auto host_a = random_period<T>(1);
  auto host_b = random_period<T>(2);
  if constexpr (std::is_same_v<T, float>) {
    if (true_values) host_b = true_functions(transform);
  }
  const DeviceArray<T> a(transform.size_a, host_a);
  const DeviceArray<T> b(transform.size_b, host_b);
  const DeviceArray<T> c(transform.size_c);
  const Ragged<T> problem{inverse, transform.groups, a.get(), b.get(), c.get()};
  const auto group = [&](Index index) { return transform.groups[index]; };
  visit(
      {.name = name_of<T>(resolution, inverse, true_values),
       .flops = transform.flops,
       .bytes = transform.elements * sizeof(T),
       .sheaf = sheaf_contestant(problem, resolution.id),
       .peers = with_peers ? Peer<Ragged<T>>::contestants(sheaf_backend(), problem) : Contestants{},
       .poison = [&] { c.poison(); },
       .is_correct =
           [&] { return products_are_correct(std::ssize(transform.groups), group, inverse, host_a, host_b, c.host()); },
       .counts = !true_values && (on_gpu() || resolution.truncation != 399)});
  clean_gemm(resolution.id);
}

template <class T>
void run(Contest& contest, Resolution resolution, bool inverse, bool true_values = false) {
  if (!contest.wants(name_of<T>(resolution, inverse, true_values))) return;
  pose<T>(resolution, inverse, true_values, true, std::bind_front(&Contest::run, &contest));
}

}  // namespace

void legendre(Contest& contest) {
  const std::vector<Resolution> for_gpus{{127, 12, 1},  {159, 137, 1}, {319, 1, 1},   {399, 137, 1},
                                         {639, 412, 2}, {1279, 12, 8}, {1279, 137, 8}};
  const std::vector<Resolution> for_cpus{{95, 12, 1}, {191, 12, 1},  {159, 137, 1},
                                         {319, 1, 1}, {319, 137, 8}, {1279, 12, 32}};
  for (const Resolution& resolution : on_gpu() ? for_gpus : for_cpus) {
    for (const bool inverse : {true, false}) {
      run<double>(contest, resolution, inverse);
      run<float>(contest, resolution, inverse);
    }
  }
  // Subnormal values must not slow the product: these are to be compared with the random ones at T399.
  for (const bool inverse : {true, false}) {
    if (!on_gpu()) run<float>(contest, {399, 137, 1}, inverse);
    run<float>(contest, {399, 137, 1}, inverse, true);
  }
}

template <class T>
void pose_legendre(Resolution resolution, bool is_inverse, const Visit& visit) {
  pose<T>(resolution, is_inverse, false, true, visit);
}
template void pose_legendre<float>(Resolution, bool, const Visit&);
template void pose_legendre<double>(Resolution, bool, const Visit&);

void scaled_legendre(int factor, const Visit& visit) {
  pose<double>({.truncation = 159, .fields = 137 * factor, .ranks = 1, .id = factor}, true, false, false, visit);
}

const Workload legendre_workload("legendre", legendre);

}  // namespace sheaf::bench
