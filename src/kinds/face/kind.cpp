#include "kinds/face/kind.hpp"

#include "kinds/face/problem.hpp"
#include "kinds/gpu_limits.hpp"
#include "kinds/registry.hpp"

namespace semtune::core {
namespace {

Schedule faces_schedule(const Problem& problem, const Target& target, const Strategy& strategy) {
  const int width = std::max(1, problem.lx() - 2);
  return {.threads = target.is_gpu() ? strategy["block"] : 1,
          .launches = {
              {.blocks = 6 * width * width, .elements = strategy["block"] * strategy["values"]}}};
}

std::vector<Strategy> faces_proposals(const Problem& /*problem*/, const Target& target,
                                      SearchScope /*scope*/) {
  std::vector<Strategy> list{make_strategy("faces")};
  if (!target.is_gpu()) return list;
  for (const int values : {2, 4, 1}) {
    for (const int block : {256, 128, 512})
      list.push_back(make_strategy("faces", {{"block", block}, {"values", values}}));
  }
  return list;
}

Family faces_family() {
  return {.name = "faces",
          .group = "faces",
          .file = "face/families/faces.h",
          .runs_on = RunsOn::both,
          .knobs = {{.name = "block", .default_value = 256, .least = 1, .most = max_block_threads},
                    {.name = "values", .default_value = 2, .least = 1, .most = 8}},
          .knobs_left_off = {"occupancy"},
          .common_order = CommonOrder::always(),
          .schedule = faces_schedule,
          .proposals = faces_proposals};
}

}  // namespace

Kind face_kind() {
  Kind kind{.families = {faces_family()}};
  for (const auto& op : {std::pair("face_from_inside", FaceAction::from_inside),
                         {"face_from_other", FaceAction::from_other},
                         {"face_to_inside", FaceAction::to_inside}}) {
    const auto make_problem = [op](int lx, const Settings& settings) {
      return std::make_shared<const FaceProblem>(op.first, op.second, lx, settings.precision);
    };
    kind.operators.push_back({.name = op.first, .make_problem = make_problem});
  }
  return kind;
}

}  // namespace semtune::core
