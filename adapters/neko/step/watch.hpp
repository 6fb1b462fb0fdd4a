// Notices what hooks have changed, so that no short cut rests on old data.
#pragma once

#include "neko/step/geometry.hpp"

namespace semtune::neko {

// Keeps what the step before has seen.
class Watch {
 public:
  explicit Watch(const Step& /*step*/) {}

  // Every rank has to call this, and all get the same changes.
  Changes look_at_operators(Step& step, const Space& space, const Constants& constants);

  // Gives the constants of an advection's metric terms, or null.
  const void* look_at_advection(Step& step, const Space& fine, int number);

  // For a solve that follows no residual, this finds out anew whether the coefficients are constant
  // and the elements parallelepipeds. Ranks may differ in that.
  Solver look_at_solver(Step& step, Solver solver);

 private:
  Geometry nodes_{Geometry::Arrays::all};
  const void* mass_of_nodes_ = nullptr;
  std::map<int, Geometry> advections_;
  std::optional<Constants> before_;
};

}  // namespace semtune::neko
