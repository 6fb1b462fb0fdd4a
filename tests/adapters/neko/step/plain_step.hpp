// The parts of Neko's time step, one unfused operation after another as Neko takes them.
#pragma once

#include "adapters/neko/mock/mesh.hpp"

namespace mock_neko {

// Holds random coefficients, which obey only the identities that hold on every mesh.
struct Coefficients {
  explicit Coefficients(int lx, PointRule rule = PointRule::gll);

  [[nodiscard]] Values helmholtz(const Values& u) const;
  [[nodiscard]] Values inverse_diagonal() const;
  [[nodiscard]] Triple weak_gradient(const Values& u) const;
  [[nodiscard]] Triple mean_curl(const Triple& u) const;

  // The geometry is then that of parallelepipeds.
  static inline bool is_affine = false;

  Mesh mesh;
  Basis basis;
  Values mult, h1, h2, jacobian, mass, inverse_mass;
  std::vector<Values> g, metrics;
  double volume;  // of all ranks
};

// `fine` has the metric terms on the Gauss points.
Values plain_advection(const Coefficients& fine, int lx, const Triple& velocity, const Values& u);

struct PlainSolution {
  Values x;
  double first_residual, last_residual;
  int iterations;
};

PlainSolution plain_cg(const Coefficients& c, const Values& f, const Values& mask, double tolerance,
                       int most_iterations);

// Holds a level with a Schwarz smoother. Its boundary condition is on the floor.
struct Smoother {
  explicit Smoother(int lx);
  [[nodiscard]] Values smoothed(const Values& r) const;

  Coefficients c;
  Mesh larger;
  Values s, d, weight;
};

Values plain_hsmg(const Smoother& fine, const Smoother& middle, const Coefficients& coarse,
                  const Values& r, double tolerance, int most_iterations);

// The surfaces hold each point's weight, which is 0 away from them.
Values plain_pressure_residual(const Coefficients& c, const Values& p, const Triple& u,
                               const Triple& extrapolated, const Triple& f, const Values& symmetry,
                               const Values& inflow, double mu, double rho, double time_factor);

}  // namespace mock_neko
