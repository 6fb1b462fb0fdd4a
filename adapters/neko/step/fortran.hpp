// What the Fortran module passes. fortran/semtune_neko_binding.inc declares the same types and
// functions, and is installed with this library, so the two need agree only with each other.
#pragma once

#include <array>

#include "neko/gather/joining.hpp"

namespace semtune::neko {

template <class Pointer>
using Three = std::array<Pointer, 3>;

// Points to the parts of a step that stay Neko's. Unless they take a stream, they run on its main
// one.
struct Callbacks {
  // These take the buffer of a gs_t through Neko's exchange. They are null if there is one rank.
  void (*expect)(void* gather_scatter);
  void (*send)(void* gather_scatter, void* stream);
  void (*receive)(void* gather_scatter, void* stream);
  // Sets the values that a list of boundary conditions prescribes, which are zeros here. A list
  // with no points on this rank is passed as null, and this is not called for it.
  void (*mask)(void* conditions, void* array);
  // Writes each component's flow through a surface, at the points of that surface alone.
  void (*surface_flow)(void* surface, const Three<void*>* flow, const Three<const void*>* velocity);
  // These work in place, and are null if there is one rank.
  void (*sum_over_ranks)(double* values, int count);
  void (*largest_over_ranks)(double* values, int count);
  // Makes a stream wait for all that another has been given so far.
  void (*follow)(void* stream, void* other);
  void* second_stream;  // it has a lower priority than the main one
  int mpi_takes_device_memory;
};

// Describes a gs_t.
struct GatherScatter {
  void* nekos;
  Gathering own;
  Gathering shared;
};

// Describes one of Neko's spaces, with the arrays of its coef_t.
struct Space {
  GatherScatter gather_scatter;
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
  const void* affine = nullptr;  // if set, kernels take these constants for those last three
};

// Holds the Helmholtz operator's coefficients, where each has one value at every point.
struct Uniform {
  double h1;
  double h2;
  int is_known;
};

// Holds what the operators of a step are made from, apart from the geometry.
struct Constants {
  double rho;
  double mu;
  double time_factor;  // the first coefficient of the time scheme, over the step
};

// Says what differs from the step before, on any rank. Once the geometry has changed, it always
// counts as changed.
struct Changes {
  int geometry;
  int rho;
  int mu;
  int time_factor;
  const void* affine;  // for this step's Space
};

// Describes conjugate gradients with the Jacobi preconditioner, for the Helmholtz operator.
struct Solver {
  Space space;
  Uniform uniform;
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
  int iterations;  // as in Neko, it is one more than the limit if CG has not converged
};

// Describes Neko's GMRES for the pressure, and its arrays.
struct Gmres {
  Space space;
  Uniform uniform;
  void* nekos;
  // Writes the preconditioner's result for a vector of the basis, which counts from 0.
  void (*precondition)(void* nekos, int vector);
  void* const* basis;
  void* const* preconditioned;
  void* last_result;  // it takes the place of a vector after the last of the basis
  void* residual;
  double tolerance;
  int most_iterations;
  int restart;  // the length of both lists
};

// Holds the arguments of Neko's extrapolation and of its backward differences.
struct History {
  // Each list has the three components of three steps, from the latest back.
  std::array<void*, 9> forces;
  std::array<const void*, 9> velocities;
  const void* mass;
  std::array<double, 6> factors;  // of the forces and then of the velocities, times the density
};

// Describes the earlier solutions of one system, in the arrays of Neko's projection_t.
struct StoredSolutions {
  void* x;
  void* f;
  void* conditions;
  void* guess;
  // The host and the device each have a list of the solutions, and one of the operator's results.
  void* const* solutions;
  void* const* results;
  const void* solutions_on_device;
  const void* results_on_device;
  double* factor;  // the lower Cholesky factor of their products, with `room` values in a row
  double first_residual;
  int count;
  int room;
};

// Describes a level of the multigrid that has a Schwarz smoother.
struct Level {
  Space space;
  void* conditions;
  GatherScatter extended_gather_scatter;  // for elements with one more layer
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
  Constants constants;
};

// Those that serve a part return a Next, which tells the module whether to run Neko's own type.
extern "C" {
#pragma GCC visibility push(default)
// Notes that the user file has asked for the module, so that a start which never comes is reported.
void semtune_neko_expect_start();
// Returns 0, with a warning, if the module cannot serve this Neko.
int semtune_neko_start(int is_hip, int real_bytes, const Callbacks* callbacks);
void semtune_neko_keep(const char* part, const char* reason);
// Every rank calls this once in each step, after the last hook that comes before the solves.
void semtune_neko_watch(const Space* space, const Constants* constants, Changes* changes);
// `fine` has the metric terms on the Gauss points, and `number` tells one advection from another.
// With a scalar, only the first output is used.
int semtune_neko_advect(int number, int lx, const Space* fine, const Three<void*>* outputs,
                        const Three<const void*>* velocity, const void* scalar);
int semtune_neko_advance(int lx, int elements, const History* history);
int semtune_neko_pressure_residual(const Space* space, void* residual, const PressureTerms* terms);
int semtune_neko_velocity_residual(const Space* space, const Uniform* uniform,
                                   const Three<void*>* residual, const Three<const void*>* velocity,
                                   const void* p, const Three<const void*>* force);
int semtune_neko_helmholtz(const Space* space, const Uniform* uniform, void* w, const void* u);
// These three come in this order, and the solve between the last two. For the second, Neko's own
// way is to take its operator's result for each guess from the right-hand side.
void semtune_neko_weigh_solutions(const Space* space, int count, StoredSolutions* projections);
int semtune_neko_project(const Space* space, int count, const StoredSolutions* projections);
void semtune_neko_add_solutions(const Space* space, const Uniform* uniform, int count,
                                StoredSolutions* projections);
int semtune_neko_solve(const Solver* solver, int count, System* systems);
int semtune_neko_gmres(const Gmres* gmres, System* system);
int semtune_neko_precondition(const Multigrid* multigrid, void* z, const void* r);
#pragma GCC visibility pop
}

}  // namespace semtune::neko
