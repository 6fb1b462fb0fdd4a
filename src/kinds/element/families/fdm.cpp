#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace fdm {

int team_of(const ElementProblem& problem, int lines) {
  return (problem.plane_points() + lines - 1) / lines;
}

// An element's matrices have columns of whole pieces of 16 bytes, and so has its slab.
Schedule block_schedule(const ElementProblem& problem, const Strategy& strategy) {
  const int lx = problem.lx();
  const int piece = 16 / problem.real_bytes();
  const auto in_pieces = [&](int values) { return (values + piece - 1) / piece * piece; };
  const int planes = strategy["planes"] == 0 ? lx : std::min(strategy["planes"], lx);
  const std::int64_t values = 6 * lx * in_pieces(lx) + in_pieces(planes * padded_plane(problem));
  return {.threads = strategy["eb"] * team_of(problem, strategy["lines"]),
          .shared_bytes = shared_bytes_for(problem, strategy["eb"] * values),
          .launches = {{.elements = strategy["eb"]}}};
}

Schedule schedule(const ElementProblem& problem, const Target& target, const Strategy& strategy) {
  return target.is_gpu() ? block_schedule(problem, strategy) : Schedule{};
}

// Gives up elements per block, and then planes, until the strategy fits.
Strategy fitted(const ElementProblem& problem, const Target& target, Strategy strategy) {
  for (int slabs = 2; block_schedule(problem, strategy).shared_bytes > target.max_shared_bytes;) {
    if (strategy["eb"] > 1) {
      --strategy.knobs["eb"];
    } else if (slabs <= problem.lx()) {
      strategy.knobs["planes"] = (problem.lx() + slabs - 1) / slabs;
      ++slabs;
    } else {
      break;
    }
  }
  return strategy;
}

std::vector<Strategy> proposals(const ElementProblem& problem, const Target& target,
                                SearchScope /*scope*/) {
  std::vector<Strategy> list{default_fdm_strategy(problem, target)};
  if (!target.is_gpu()) return list;
  const bool nvidia = target.backend == Backend::cuda;
  for (const int registers : {128, 168, 96, 255}) {
    for (const int lines : {2, 1, 3, 4}) {
      // A thread holds two sets of lines at a time.
      if (2 * lines * problem.lx() * problem.real_bytes() / 4 + 20 > registers) continue;
      for (const int threads : {128, 256}) {
        Strategy strategy =
            fitted(problem, target,
                   make_strategy("fdm", {{"eb", std::max(1, threads / team_of(problem, lines))},
                                         {"lines", lines},
                                         {"relay", nvidia ? 1 : 0},
                                         {"wide", nvidia ? 1 : 0},
                                         {"evict", nvidia ? 1 : 0},
                                         {"address", address_forms(target).front()}}));
        strategy.knobs["occupancy"] =
            occupancy_for(target, block_schedule(problem, strategy), registers);
        list.push_back(strategy);
      }
    }
  }
  return with_cache_hints(list, 4, target);
}

}  // namespace fdm
}  // namespace

Strategy default_fdm_strategy(const ElementProblem& problem, const Target& target) {
  return target.is_gpu() ? fdm::fitted(problem, target, make_strategy("fdm"))
                         : make_strategy("fdm");
}

Family fdm_family() {
  return {.name = "fdm",
          .group = "fdm",
          .file = "element/families/fdm.h",
          .runs_on = RunsOn::both,
          .knobs = {only_on_gpus(eb_knob()),
                    only_on_gpus({.name = "lines", .default_value = 1, .least = 1, .most = 4}),
                    only_on_gpus({.name = "planes", .most = max_lx}),
                    only_on_nvidia({.name = "relay"}), only_on_nvidia({.name = "wide"}),
                    only_on_gpus({.name = "evict"}), occupancy_knob(), address_knob(), once_knob()},
          .knobs_left_off = {"pace", "packed", "width"},
          .common_order = CommonOrder::always(),
          .schedule = on_own_problem(fdm::schedule),
          .proposals = on_own_problem(fdm::proposals)};
}

}  // namespace semtune::core
