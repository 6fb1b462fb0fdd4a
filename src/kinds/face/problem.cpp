#include "kinds/face/problem.hpp"

#include "kinds/face/test_data.hpp"
#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "kinds/streaming_ceiling.hpp"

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
  family_group = "faces";
  parameter_macros =
      macro("LX", lx) + macro("TO_DEPTH", to_depth) + macro("FROM_DEPTH", from_depth);
  own_files = {{"operator.h", ""}};
  const Extent field{.values = workload.points_per_element};
  signature.arrays = {
      {.name = "u", .type = real_type(real), .extent = field, .access = Access::in_place}};
  if (has_other_array)
    signature.arrays.push_back({.name = "v", .type = real_type(real), .extent = field});
  for (const char* scalar : {"keep", "take"})
    signature.arrays.push_back({.name = scalar, .extent = Extent::fixed(1), .on_host = true});
}

Strategy FaceProblem::default_strategy(const Target& /*target*/) const {
  return make_strategy(family_group);
}

std::unique_ptr<TestData> FaceProblem::make_test_data(const BuildTools& /*tools*/) const {
  return make_face_test_data(*this);
}

// The faces along r touch nearly every line of the cache, so the whole arrays are a fair measure.
std::vector<Ceiling> FaceProblem::ceilings(const Target& target) const {
  return streaming_ceilings(*this, target);
}

}  // namespace semtune::core
