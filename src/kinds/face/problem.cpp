#include "kinds/face/problem.hpp"

#include "kinds/face/test_data.hpp"
#include "kinds/registry.hpp"
#include "kinds/source.hpp"

namespace semtune::core {
namespace {

// The inner layer must not be the opposite face.
int inner_depth(int lx) { return std::min(2, lx - 2); }

}  // namespace

FaceProblem::FaceProblem(const std::string& op, FaceAction action, int lx, Precision real)
    : to_depth(action == FaceAction::to_inside ? inner_depth(lx) : 0),
      from_depth(action == FaceAction::from_inside ? inner_depth(lx) : 0),
      has_other_array(action == FaceAction::from_other) {
  name = op;
  precision = real;
  parameters.integers["lx"] = lx;
  workload.points_per_element = lx * lx * lx;
  families = group_of("faces");
  parameter_macros =
      macro("NODES_1D", lx) + macro("TO_DEPTH", to_depth) + macro("FROM_DEPTH", from_depth);
  own_files = {{"operator.h", ""}};
  add_array({.name = "u", .role = Role::in_place, .domain = Domain::node});
  if (has_other_array) add_array({.name = "v", .domain = Domain::node});
  for (const char* scalar : {"keep", "take"})
    add_array(ArraySpec::scalar(scalar, Owner::callers_host));
}

std::unique_ptr<TestData> FaceProblem::make_test_data(const BuildTools& /*tools*/) const {
  return make_face_test_data(*this);
}

}  // namespace semtune::core
