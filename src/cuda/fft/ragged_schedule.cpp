#include "cuda/fft/ragged_schedule.hpp"

#include <algorithm>
#include <map>

#include "cuda/fft/recipe_builder.hpp"

namespace sheaf::cuda {
namespace {

struct Method {
  FftChoice choice;
  FftRecipe recipe;
};

/// A GPU starts blocks in order, so the longest go first and the last wave is short.
auto urgency(const FftChoice& choice) {
  return std::tuple(!choice.is_shared, choice.threads, -choice.rows, choice.points);
}

void add_latitude(std::vector<FftLaunch>& launches, const FftChoice& choice, int index) {
  if (launches.empty() || launches.back().threads != choice.threads || launches.back().is_shared != choice.is_shared) {
    launches.push_back({choice.threads, choice.is_shared});
  }
  FftLaunch& launch = launches.back();
  launch.slots = larger(launch.slots, choice.rows * choice.slots_per_row());
  if (launch.spans.empty() || launch.spans.back().rows != choice.rows) launch.spans.push_back({index, 0, choice.rows});
  ++launch.spans.back().latitudes;
}

template <class T>
void fill_filters(const FftTables<T>& tables, const std::map<Index, Method>& methods, Gpu& gpu) {
  std::vector<FftRecipe> recipes;
  Index slots = 0;
  for (const auto& [length, method] : methods) {
    if (!method.choice.is_bluestein) continue;
    recipes.push_back(method.recipe);
    slots = larger(slots, method.recipe.slots_per_row);
  }
  if (recipes.empty()) return;
  const auto listed = gpu.upload(recipes.data(), recipes.size() * sizeof(FftRecipe));
  const std::shared_ptr<StreamObject> stream(streams().create(false, 0),
                                             [](Stream owned) { cudaStreamDestroy(native(owned)); });
  make_filters(tables, static_cast<const FftRecipe*>(listed.get()), std::ssize(recipes), slots, stream.get());
  streams().synchronize(stream.get());
}

}  // namespace

template <class T>
RaggedSchedule<T> make_schedule(const RaggedFftPlan& plan, Gpu& gpu, const FftTable& table) {
  RecipeBuilder<T> builder;
  std::map<Index, Method> methods;
  for (const Latitude& latitude : plan.latitudes) {
    if (methods.contains(latitude.length)) continue;
    const FftChoice choice = choose_fft(latitude.length, sizeof(Complex<T>), gpu, table);
    methods[latitude.length] = {choice, builder.add(latitude.length, choice)};
  }

  std::vector<Latitude> sorted = plan.latitudes;
  std::ranges::stable_sort(sorted, std::greater{},
                           [&](const Latitude& x) { return urgency(methods[x.length].choice); });
  RaggedSchedule<T> schedule{};
  std::vector<FftLatitude> latitudes;
  for (const Latitude& latitude : sorted) {
    const Method& method = methods[latitude.length];
    add_latitude(schedule.launches, method.choice, static_cast<int>(latitudes.size()));
    latitudes.push_back({method.recipe, latitude.offset, latitude.pitch});
  }

  const auto upload = [&]<class Entry>(const std::vector<Entry>& entries) -> const Entry* {
    if (entries.empty()) return nullptr;
    const auto block = gpu.upload(entries.data(), entries.size() * sizeof(Entry));
    return static_cast<const Entry*>(schedule.memory.emplace_back(block).get());
  };
  schedule.latitudes = upload(latitudes);
  const auto filters = schedule.memory.emplace_back(gpu.allocate(builder.filter_size * sizeof(Complex<T>)));
  schedule.tables = {upload(builder.passes), upload(builder.slots), upload(builder.roots), upload(builder.dense_roots),
                     static_cast<Complex<T>*>(filters.get())};
  fill_filters(schedule.tables, methods, gpu);
  return schedule;
}

template RaggedSchedule<float> make_schedule(const RaggedFftPlan&, Gpu&, const FftTable&);
template RaggedSchedule<double> make_schedule(const RaggedFftPlan&, Gpu&, const FftTable&);

}  // namespace sheaf::cuda
