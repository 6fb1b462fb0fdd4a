// Vectors with one value per node, which are a third shorter than Neko's at order 7.
#pragma once

#include "neko/step/mesh_plans.hpp"

namespace semtune::neko {

// Has the numbering of one of Neko's spaces on this rank. Points that other ranks share stay apart,
// so that Neko's own exchange serves them.
class Nodes {
 public:
  Nodes(const Step& step, const Space& space);

  [[nodiscard]] MeshPlans& plans() { return plans_; }
  [[nodiscard]] std::int64_t count() const { return plans_.numbering().nodes(); }

  // One over the number of each node's points.
  [[nodiscard]] const void* shares() const { return shares_.get(); }

  // After this, the sum over a node's points is its sum over all ranks.
  void join_the_rest(const Step& step, const Space& space, const Outputs& arrays) const;

 private:
  bool joins_own_points_;
  MeshPlans plans_;
  std::shared_ptr<void> shares_;
};

}  // namespace semtune::neko
