#pragma once

#include "kinds/problem.hpp"

namespace semtune::core {

// Says which layer is updated, and from where.
enum class FaceAction : std::uint8_t { from_inside, from_other, to_inside };

// Describes a face operator at one lx. A depth counts layers from the face.
class FaceProblem final : public Problem {
 public:
  FaceProblem(const std::string& op, FaceAction action, int lx, Precision real);

  int to_depth;
  int from_depth;
  bool has_other_array;

  [[nodiscard]] std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const override;
};

}  // namespace semtune::core
