// What the Fortran module passes. include/semtune/semtune_neko.f90 declares the same types and
// functions, and is installed with this library, so the two need agree only with each other.
#pragma once

#include <array>

namespace semtune::neko {

template <class Pointer>
using Three = std::array<Pointer, 3>;

// Points to the parts of a step that stay Neko's. They run on its main stream.
struct Callbacks {
  // Adds up the copies of each node, over all ranks.
  void (*join)(void* gather_scatter, void* array, int values);
  // Sets the values that a list of boundary conditions prescribes, which are zeros here.
  void (*mask)(void* conditions, void* array);
  // Writes each component's flow through a surface, at the points of that surface alone.
  void (*surface_flow)(void* surface, const Three<void*>* flow, const Three<const void*>* velocity);
  // It is null if there is one rank.
  void (*sum_over_ranks)(double* values, int count);
};

// Describes one of Neko's spaces, with the arrays of its coef_t.
struct Space {
  void* gather_scatter;
  const void* mult;  // one over the number of a node's copies
  const void* h1;
  const void* h2;  // null if the operator has no mass term
  const void* mass;
  const void* inverse_mass;
  std::array<const void*, 6> g;
  std::array<const void*, 9> metrics;
  double volume;
  int lx;
  int elements;
};

// Describes conjugate gradients with the Jacobi preconditioner, for the Helmholtz operator.
struct Solver {
  Space space;
  const void* inverse_diagonal;
  double tolerance;
  int most_iterations;
};

// Holds one right-hand side, and gets the outcome of its solve.
struct System {
  void* x;
  const void* f;
  void* conditions;
  double first_residual;
  double last_residual;
  int iterations;  // as in Neko, it is one more than the limit if the solve has not converged
};

// Describes a level of the multigrid that has a Schwarz smoother.
struct Level {
  Space space;
  void* conditions;
  void* extended_gather_scatter;  // for elements with one more layer
  const void* eigenvectors;
  const void* inverse_eigenvalues;
  const void* weight;
};

// Describes Neko's hsmg.
struct Multigrid {
  Level fine;
  Level middle;
  Solver coarse;
  void* coarse_conditions;
};

// Holds the arguments of the pressure's residual. A surface with no points is null.
struct PressureTerms {
  const void* p;
  Three<const void*> velocity;
  Three<const void*> extrapolated_velocity;
  Three<const void*> force;
  void* symmetry_surface;
  void* velocity_surface;
  double mu;
  double rho;
  double time_factor;  // the first coefficient of the time scheme, over the step
};

// Those that return a flag return true if a check needs Neko's own result first. The module then
// runs Neko's own type, and calls again.
extern "C" {
[[gnu::visibility("default")]] void semtune_neko_start(int is_hip, int real_bytes,
                                                       const Callbacks* callbacks);
[[gnu::visibility("default")]] void semtune_neko_keep(const char* part, const char* reason);
// `fine` has the metric terms on the Gauss points. With a scalar, only the first output is used.
[[gnu::visibility("default")]] bool semtune_neko_advect(int lx, const Space* fine,
                                                        const Three<void*>* outputs,
                                                        const Three<const void*>* velocity,
                                                        const void* scalar);
[[gnu::visibility("default")]] bool semtune_neko_pressure_residual(const Space* space,
                                                                   void* residual,
                                                                   const PressureTerms* terms);
[[gnu::visibility("default")]] bool semtune_neko_velocity_residual(
    const Space* space, const Three<void*>* residual, const Three<const void*>* velocity,
    const void* p, const Three<const void*>* force);
[[gnu::visibility("default")]] bool semtune_neko_solve(const Solver* solver, int count,
                                                       System* systems);
[[gnu::visibility("default")]] bool semtune_neko_precondition(const Multigrid* multigrid, void* z,
                                                              void* r);
}

}  // namespace semtune::neko
