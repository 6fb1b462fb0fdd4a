#include "space/family.hpp"

#include <algorithm>

#include "model/never_destroyed.hpp"
#include "space/gpu_limits.hpp"

namespace semtune::core {

const std::vector<Family>& families() {
  static const auto& table = *never_destroyed<std::vector<Family>>(
      std::vector{flat_family(), pencil_family(), kstep_family(), one_d_family(), matrix_family(),
                  simd_family(), stream_family(), reduce_family(), cluster_family()});
  return table;
}

const Family& any_family() {
  static const auto& any = *never_destroyed<Family>([] {
    Family all{.name = "any"};
    for (const Family& family : families()) {
      for (const Knob& knob : family.kind == Kind::element && family.habitat == Habitat::gpu
                                  ? family.knobs
                                  : std::vector<Knob>{}) {
        if (std::ranges::count(all.knobs, knob.name, &Knob::name) == 0) all.knobs.push_back(knob);
      }
    }
    return all;
  }());
  return any;
}

const Family& family_named(std::string_view name) {
  if (name == any_family().name) return any_family();
  const auto found = std::ranges::find(families(), name, &Family::name);
  if (found == families().end()) {
    fail(SEMTUNE_BAD_PIN, "unknown family '{}': the families are {}", name,
         join(names_of(families())));
  }
  return *found;
}

Strategy make_strategy(std::string_view family, const std::map<std::string, int>& knobs) {
  Strategy strategy{.family = std::string(family), .knobs = knobs};
  for (const Knob& knob : family_named(family).knobs) {
    strategy.knobs.try_emplace(knob.name, knob.fallback);
  }
  return strategy;
}

LaunchShape launch_shape(const Problem& problem, const Target& target, const Strategy& strategy) {
  const Family& family = family_named(strategy.family);
  if (family.shape == nullptr) fail(SEMTUNE_BAD_PIN, "{} is no family that runs", family.name);
  if (family.kind != problem.op.kind) {
    fail(SEMTUNE_BAD_PIN, "the family {} runs another kind of operator", family.name);
  }
  if (!family.runs_on(target)) {
    fail(SEMTUNE_BAD_PIN, "the family {} runs only on {}", family.name,
         target.is_gpu() ? "the CPU" : "a GPU");
  }
  const LaunchShape shape = family.shape(problem, target, strategy);
  if (target.is_gpu()) check_gpu_limits(target, strategy, shape);
  return shape;
}

bool gives_common_bits(const Strategy& strategy) {
  if (strategy.family == "matrix") return false;
  if (strategy.family == "reduce") {
    const Strategy usual = make_strategy("reduce");
    return std::ranges::all_of(Words{"block", "values", "grid"},
                               [&](const auto& knob) { return strategy[knob] == usual[knob]; });
  }
  return !strategy.knobs.contains("evenodd") || strategy["evenodd"] == 0;
}

}  // namespace semtune::core
