// The kernels that serve Neko. The adapter and the offline job both describe them through this
// file, so that the one finds what the other has stored.
#pragma once

#include <semtune/semtune.hpp>
#include <string_view>

namespace semtune::neko {

// dot_many and axpy_many take lists of up to this length, so longer ones are left to Neko.
constexpr int longest_list = 64;

constexpr int min_lx = 2;
constexpr int max_lx = 24;

inline std::int64_t points_in(std::int64_t elements, int lx) { return elements * lx * lx * lx; }

// A parallelepiped has a constant for each of the arrays M, G and B.
constexpr int affine_constants = 16;

struct Operation;

// Names an operation at one size.
struct Kernel {
  const Operation* op;
  int lx = 0;  // of the elements, also for a vector kernel; 1 if it runs on single values
  Basis basis = Basis::gll;
  int lxd = 0;
  Basis quadrature = Basis::gauss;
  bool is_affine = false;  // constants for each element take the place of the geometry's arrays

  auto operator<=>(const Kernel&) const = default;
};

// Declares an operator whose source is in source/. Lists have spaces between their names, and M
// and G stand for the arrays of docs/operators.md. A name with # stands for one for each of three
// systems.
struct Declaration {
  std::string_view files;
  int flags = 0;
  std::string_view outputs;
  Terms terms = Terms::direct;
  std::string_view sums;
  std::string_view maxima;
  std::string_view fields;
  std::string_view per_node;
  std::string_view summed;
  std::string_view per_point;
  std::string_view per_layer;  // each has lx values
  std::string_view results;
  std::string_view host_scalars;
  std::string_view geometry;  // some of M, G and B, which come last
  // These inputs are verified and timed in a range of their own.
  std::string_view ranged;
  double least = 0;
  double most = 0;
};

// Describes one row of the catalogue.
struct Operation {
  std::string_view name;  // of semtune's operator
  bool is_vector = false;
  bool takes_list = false;     // its last input is the length of a list of vectors
  bool takes_samples = false;  // a vector kernel that reads one point of each element
  // A pin that names no operator concerns only Neko's element entries, since a family that suits
  // those may not run the others.
  bool is_element_entry = false;
  int nekos_most_points = 16;  // on more, Neko's own element entry ends the program
  bool keeps_half_its_digits = false;
  Declaration own;  // it has no files if the operator is built in
  void (*set_matrices)(const Kernel&, Options&) = nullptr;
};

namespace kernels {

// These serve the element entries.
extern const Operation ax_helm, ax_helm_vector, ax_stress, opgrad, dudxyz, conv1, cdtp, lambda2,
    convect_scalar;
// These serve gather-scatter within a rank. The module joins three fields at once, on one rank.
extern const Operation gather_scatter, gather_scatter_min, gather_scatter_max,
    gather_scatter_vector;
// These serve the nodes that ranks share.
extern const Operation pack, pack_min, pack_max, unpack_copy;
// These serve tnsr3d, with the smaller size as lx.
extern const Operation interpolate, interpolate_transposed;
// These serve the entries of the Schwarz smoother. The last two have lxd = lx + 2.
extern const Operation fdm, face_from_inside, face_from_other, face_to_inside, add_layer,
    strip_layer;
// These serve the inner products and the projection.
extern const Operation dot3, dot_many, axpy_many;

// The rest serve the module.
extern const Operation advect, advect_scalar, history;
extern const Operation cfl;  // for parallelepipeds alone
extern const Operation fingerprint, fingerprint_of_samples;
extern const Operation curl, acceleration, pressure_residual, subtract_surface, velocity_residual;
extern const Operation stiffness, helmholtz_vector, extremes;
// These serve conjugate gradients, on vectors with a value per node. The first three give energies.
extern const Operation helmholtz_one, helmholtz_three, helmholtz_varying;
extern const Operation cg_start, cg_direction, cg_first_update, cg_update, scatter;
extern const Operation cg_start_three, cg_direction_three, cg_first_update_three, cg_update_three;
extern const Operation coarse_start, coarse_sums, coarse_step, normalise, scal, xpay;
extern const Operation gather, subtract, multiply, restrict_residual, prolong, finish_multigrid;

}  // namespace kernels

// Holds the arguments of tune_or_load.
struct Request {
  int lx;
  Options options;
};

// Whether a value of the option `strategy` has a pin that names no operator.
bool has_pin_for_any_operator(const std::string& pins);

// What `apply` takes for each element.
int count_per_element(const Kernel& kernel);

// The option `elements` counts elements here, also for a vector kernel.
Request request_for(const Kernel& kernel, Options options);

}  // namespace semtune::neko
