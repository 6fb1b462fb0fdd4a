// Notices what hooks have changed, so that no short cut rests on old data.
#pragma once

#include "neko/step/geometry.hpp"

namespace semtune::neko {

// Holds the arguments of Neko's entry for the CFL number.
struct CflTerms {
  double dt;
  Three<const void*> velocity;
  std::array<const void*, 9> metrics;
  Three<const void*> inverse_spacings;
  const void* inverse_jacobian;
  int elements;
  int lx;
};

// That entry is served only with the module, which knows whether the elements are parallelepipeds.
double take_cfl(const CflTerms& terms, const std::function<double()>& nekos_own);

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

  // Whether these are the fluid's elements, and all ranks had parallelepipeds in the step before.
  [[nodiscard]] bool can_find_cfl(const CflTerms& terms) const;

  // Gives the largest of all ranks, or nothing if the geometry has changed on any.
  std::optional<double> find_cfl(Step& step, const CflTerms& terms) const;

 private:
  Geometry nodes_{Geometry::Arrays::all};
  Space watched_{};
  bool all_are_affine_ = false;
  std::map<int, Geometry> advections_;
  std::optional<Constants> before_;
};

}  // namespace semtune::neko
