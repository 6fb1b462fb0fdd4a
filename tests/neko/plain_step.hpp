// The parts of Neko's time step, one unfused operation after another as Neko takes them.
#pragma once

#include "neko/mock_arrays.hpp"
#include "neko/plain_loops.hpp"

namespace mock_neko {

// Numbers a box of 2 x 2 x 1 elements, which is periodic along x and y.
struct Mesh {
  static constexpr int elements = 4;

  explicit Mesh(int points);
  [[nodiscard]] Values joined(const Values& u) const;

  int lx;
  std::size_t size;
  std::vector<int> ids;
  Values off_floor;    // it is 0 on the lowest plane, and else 1
  Values off_ceiling;  // likewise for the highest
};

// Holds random coefficients, which obey only the identities that hold on every mesh.
struct Coefficients {
  Coefficients(Arrays& arrays, int lx, bool with_mass);

  [[nodiscard]] Values helmholtz(const Values& u) const;
  [[nodiscard]] Triple weak_gradient(const Values& u) const;
  [[nodiscard]] Triple mean_curl(const Triple& u) const;

  Mesh mesh;
  Basis basis;
  bool has_mass;
  Values mult, h1, h2, jacobian, mass, inverse_mass, inverse_diagonal;
  std::vector<Values> g, metrics;
  double volume;
};

struct PlainSolution {
  Values x;
  double first_residual, last_residual;
  int iterations;
};

PlainSolution plain_cg(const Coefficients& c, const Values& f, const Values& mask, double tolerance,
                       int most_iterations);

// Holds a level with a Schwarz smoother. Its boundary condition is on the floor.
struct Smoother {
  Smoother(Arrays& arrays, int lx);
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
