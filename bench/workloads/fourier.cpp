// ecTrans's ragged Fourier transform on an octahedral grid, alone and as a part of the whole spectral transform.
#include <malloc.h>
#include <sheaf/hicfft.h>

#include <iomanip>

#include "timing.hpp"
#include "workloads/fourier_check.hpp"
#include "workloads/spectral.hpp"

namespace sheaf::bench {
namespace {

/// One of `ranks` bands of latitudes, counted from the north pole, which have equally many points.
struct Band {
  int truncation;
  int fields;
  int ranks;
  int number;
};

std::vector<Band> bands() {
  if (on_gpu()) return {{127, 137, 1, 1}, {319, 12, 1, 1}, {399, 137, 1, 1}, {639, 412, 4, 1}, {1279, 137, 8, 4}};
  return {{127, 12, 1, 1}, {191, 137, 1, 1}, {319, 137, 8, 4}, {1279, 137, 64, 10}};
}

/// A band as HICFFT takes it.
struct Grid {
  explicit Grid(Band band) : fields(band.fields) {
    const int count = 2 * (band.truncation + 1);
    const auto length_of = [&](int latitude) { return 20 + 4 * std::min(latitude, count - 1 - latitude); };
    Index total = 0;
    for (int latitude = 0; latitude < count; ++latitude) total += length_of(latitude);
    Index before = 0;
    for (int latitude = 0; latitude < count; before += length_of(latitude++)) {
      if (before * band.ranks / total != band.number - 1) continue;
      const int length = lengths.emplace_back(length_of(latitude));
      longest_first.push_back({length, fields * offsets.back()});
      offsets.push_back(offsets.back() + length + 2);
      flops += 2.5 * fields * length * std::log2(length);
    }
    std::ranges::stable_sort(longest_first, std::greater(), &Latitude::length);
  }

  Index reals() const { return fields * offsets.back(); }

  template <class T>
  void transform(bool is_inverse, T* in, T* out) const {
    using Mode = std::conditional_t<std::is_same_v<T, float>, hipComplex, hipDoubleComplex>;
    const auto call = [&](auto routine, auto* from, auto* to) {
      routine(from, to, id, fields, lengths.data(), offsets.data(), static_cast<int>(lengths.size()), nullptr);
    };
    if (is_inverse)
      return call(pick<T>(execute_inv_fft_float, execute_inv_fft_double), reinterpret_cast<Mode*>(in), out);
    call(pick<T>(execute_dir_fft_float, execute_dir_fft_double), in, reinterpret_cast<Mode*>(out));
  }

  static constexpr int id = 1;
  int fields;
  std::vector<int> lengths;
  std::vector<std::int64_t> offsets{0};
  std::vector<Latitude> longest_first;
  double flops = 0;
};

template <class T>
bool rows_are_correct(const Grid& grid, bool is_inverse, const std::vector<T>& period, const std::vector<T>& out) {
  bool are_correct = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : are_correct)
  for (const Latitude& latitude : grid.longest_first) {
    for (Index field = 0; field < grid.fields; ++field) {
      const Member<T> row{{latitude.length}, true, period, latitude.offset + field * (latitude.length + 2)};
      const T* result = &out[row.start];
      are_correct = are_correct && (is_inverse ? row.is_restored(result) : row.keeps_energy(result));
      if (!is_inverse && (field == 0 || field == grid.fields - 1))
        are_correct = are_correct && row.has_right_modes(result);
    }
  }
  return are_correct;
}

/// What is in use of the memory that holds Sheaf's plans.
double megabytes_in_use() {
  if (!on_gpu()) return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) * 1e-6;
  std::size_t free = 0;
  std::size_t total = 0;
  ok(hipMemGetInfo(&free, &total));
  return static_cast<double>(total - free) * 1e-6;
}

template <class T>
std::string name_of(Band band, bool is_inverse) {
  return joined('T', band.truncation, " f", band.fields, " r", band.ranks, is_inverse ? " inverse " : " direct ",
                type_name<T>());
}

template <class T>
void pose_fourier(Band band, bool is_inverse, const Visit& visit) {
  const Grid grid(band);
  const auto period = random_period<T>(1);
  const DeviceArray<T> original(grid.reals(), period);
  const DeviceArray<T> in(grid.reals(), period);
  const DeviceArray<T> out(grid.reals());

  // This call finds the plan's size, and the inverse's input. The first call that is timed makes its plan again.
  const double before = megabytes_in_use();
  grid.transform(false, in.get(), is_inverse ? original.get() : out.get());
  const double plan_megabytes = megabytes_in_use() - before;
  clean_fft(Grid::id);

  const RaggedFourier<T> problem{is_inverse, band.fields, grid.longest_first, in.get(), out.get()};
  Contestants peers;
  const double planning =
      seconds_for({"", [&] { peers = Peer<RaggedFourier<T>>::contestants(sheaf_backend(), problem); }});
  visit({.name = name_of<T>(band, is_inverse),
         .flops = grid.flops,
         .bytes = 2.0 * sizeof(T) * static_cast<double>(grid.reals()),
         .sheaf = {"Sheaf", [&] { grid.transform(is_inverse, in.get(), out.get()); }},
         .peers = peers,
         .poison = [&] { in.assign(original), out.poison(), finish(); },
         .is_correct = [&] { return rows_are_correct(grid, is_inverse, period, out.host()); },
         .remark =
             [&] {
               return joined(std::fixed, std::setprecision(1), " (Sheaf's plan: ", plan_megabytes,
                             " MB; the peers' took ", planning, " s)");
             }});
  clean_fft(Grid::id);
}

/// The case without any peer but its fastest.
Case with_best_peer(Case each) {
  if (each.peers.size() < 2) return each;
  const std::vector<double> times = median_seconds(each.peers);
  each.peers = {each.peers[std::ranges::min_element(times) - times.begin()]};
  return each;
}

/// One case after the other. Each has at most one peer.
Case in_sequence(const Case& first, const Case& second) {
  const auto both = [](const Contestant& a, const Contestant& b) {
    return Contestant{.name = a.name == b.name ? a.name : a.name + " + " + b.name,
                      .run = [=] { a.run(), b.run(); },
                      .workspace = [=] { return a.workspace() + b.workspace(); }};
  };
  const bool has_peers = !first.peers.empty() && !second.peers.empty();
  return {.name = first.name,
          .flops = first.flops + second.flops,
          .bytes = first.bytes + second.bytes,
          .sheaf = both(first.sheaf, second.sheaf),
          .peers = has_peers ? Contestants{both(first.peers[0], second.peers[0])} : Contestants{},
          .poison = [=] { first.poison(), second.poison(); },
          .is_correct = [=] { return first.is_correct() && second.is_correct(); }};
}

/// The library calls of one rank's transform: the symmetric and the antisymmetric products, and the Fourier transform.
/// The peer is the fastest way to do each of them.
template <class T>
void pose_transform(Band band, bool is_inverse, const Visit& visit) {
  pose_legendre<T>({band.truncation, band.fields, band.ranks, 1, true}, is_inverse, [&](const Case& symmetric) {
    pose_legendre<T>({band.truncation, band.fields, band.ranks, 2, false}, is_inverse, [&](const Case& antisymmetric) {
      pose_fourier<T>(band, is_inverse, [&](const Case& fourier) {
        const Case first = with_best_peer(symmetric);
        Case second = antisymmetric;
        std::erase_if(second.peers, [&](const Contestant& peer) { return peer.name != first.peers[0].name; });
        visit(in_sequence(in_sequence(first, second), with_best_peer(fourier)));
      });
    });
  });
}

using Pose = void (*)(Band band, bool is_inverse, const Visit& visit);

template <Pose InDouble, Pose InFloat>
void run_bands(Contest& contest) {
  const Visit run = std::bind_front(&Contest::run, &contest);
  for (const Band band : bands()) {
    for (const bool is_inverse : {true, false}) {
      if (contest.wants(name_of<double>(band, is_inverse))) InDouble(band, is_inverse, run);
      if (contest.wants(name_of<float>(band, is_inverse))) InFloat(band, is_inverse, run);
    }
  }
}

const Workload fourier_workload("fourier", run_bands<pose_fourier<double>, pose_fourier<float>>);
const Workload transform_workload("transform", run_bands<pose_transform<double>, pose_transform<float>>);

}  // namespace
}  // namespace sheaf::bench
