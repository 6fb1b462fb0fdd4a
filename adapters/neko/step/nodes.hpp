// Vectors with one value per node, which are a third shorter than Neko's at order 7.
#pragma once

#include "neko/step/step.hpp"

namespace semtune::neko {

// Has the numbering of one of Neko's spaces on this rank, and the plans that read through it.
// Points that other ranks share stay apart, so that Neko's own exchange serves them.
class Nodes {
 public:
  static Nodes& of(Step& step, const Space& space);

  Nodes(const Step& step, const Space& space);

  [[nodiscard]] std::int64_t count() const { return numbering_.nodes(); }

  // One over the number of each node's points.
  [[nodiscard]] const void* shares() const { return shares_.get(); }

  // After this, the sum over a node's points is its sum over all ranks.
  void join_the_rest(const Step& step, const Space& space, const Outputs& arrays) const;

  // A plain vector kernel runs over the nodes, and any other gets the numbering.
  void apply(const Step& step, const Operation& op, const Space& space, const Outputs& outputs,
             Inputs inputs);

 private:
  bool joins_own_points_;
  Numbering numbering_;
  std::shared_ptr<void> shares_;
  PlanTable<Kernel> plans_;
};

}  // namespace semtune::neko
