#include "kinds/face/kind.hpp"

#include "kinds/face/problem.hpp"
#include "kinds/knobs.hpp"
#include "kinds/registry.hpp"

namespace semtune::core {
namespace {

Schedule faces_schedule(const Problem& problem, const Target& target, const Strategy& strategy) {
  const int width = std::max(1, problem.lx() - 2);
  return {.threads = threads_for(target, strategy),
          .launches = {
              {.blocks = 6 * width * width, .elements = strategy["block"] * strategy["values"]}}};
}

Family faces_family() {
  return {.name = "faces",
          .file = "face/families/faces.h",
          .runs_on = RunsOn::both,
          .knobs = {{.name = "block", .default_value = 256, .least = 1, .most = max_block_threads},
                    {.name = "values", .default_value = 2, .least = 1, .most = 8}},
          .common_order = CommonOrder::always(),
          .schedule = faces_schedule};
}

}  // namespace

Kind face_kind() {
  Kind kind{.groups = {{faces_family()}}};
  for (const auto& op : {std::pair("face_from_inside", FaceAction::from_inside),
                         {"face_from_other", FaceAction::from_other},
                         {"face_to_inside", FaceAction::to_inside}}) {
    const auto make_problem = [op](int lx, const ProblemSpec& spec) {
      return std::make_shared<const FaceProblem>(op.first, op.second, lx, spec.precision);
    };
    kind.operators.push_back({.name = op.first, .make_problem = make_problem});
  }
  return kind;
}

}  // namespace semtune::core
