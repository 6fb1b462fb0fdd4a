#include "neko/kernels/catalogue.hpp"

namespace semtune::neko {
namespace {

// Copies the nodes into an element with one more layer, which gets zeros.
void set_extension(const Kernel& kernel, Options& options) {
  const int lx = kernel.lx;
  const int lxd = lx + 2;
  std::vector<double> matrix(std::size_t{1} * lx * lxd);
  for (int l = 0; l < lx; ++l) matrix[l + 1 + lxd * l] = 1;
  options.interpolation(lx, lxd, matrix);
}

void set_transposed_prolongation(const Kernel& kernel, Options& options) {
  const int fine = kernel.lx;
  const int coarse = kernel.lxd;
  const std::vector<double> up = interpolation_matrix(Basis::gll, coarse, Basis::gll, fine);
  std::vector<double> down;
  for (int l = 0; l < fine; ++l) {
    for (int q = 0; q < coarse; ++q) down.push_back(up[l + fine * q]);
  }
  options.interpolation(fine, coarse, down);
}

constexpr Operation element_entry(std::string_view name) noexcept {
  return {.name = name, .is_element_entry = true};
}

constexpr Operation own_vector(std::string_view name, Declaration own) noexcept {
  own.flags = SEMTUNE_VECTOR;
  return {.name = name, .is_vector = true, .own = own};
}

// A vector kernel with summed inputs takes the lx and the count of its numbering's elements.
constexpr Operation over_nodes(std::string_view name, Declaration own) noexcept {
  own.flags = SEMTUNE_VECTOR;
  return {.name = name, .own = own};
}

constexpr Terms added = Terms::direct | Terms::in_place;

}  // namespace

// The ranges keep values from becoming subnormal or infinite while a kernel is timed in place.
// clang-format off
namespace kernels {

const Operation ax_helm = element_entry("ax_helm");
const Operation ax_helm_vector = element_entry("ax_helm_vector");
const Operation ax_stress = element_entry("ax_stress");
const Operation opgrad = element_entry("opgrad");
const Operation dudxyz = element_entry("dudxyz");
const Operation conv1 = element_entry("conv1");
const Operation cdtp = element_entry("cdtp");
// Near a double root its formula loses half the digits of the precision, in Neko's kernel too.
const Operation lambda2{.name = "lambda2", .is_element_entry = true, .nekos_most_points = 12,
    .keeps_half_its_digits = true};
const Operation convect_scalar = element_entry("convect_scalar");

const Operation gather_scatter{"gather_scatter"};
const Operation gather_scatter_min{"gather_scatter_min"};
const Operation gather_scatter_max{"gather_scatter_max"};
const Operation gather_scatter_vector{"gather_scatter_vector"};
const Operation pack{"pack"};
const Operation pack_min{"pack_min"};
const Operation pack_max{"pack_max"};
const Operation unpack_copy{"unpack_copy"};

const Operation interpolate{"interpolate"};
const Operation interpolate_transposed{"interpolate_transposed"};
const Operation fdm{"fdm"};
const Operation face_from_inside{"face_from_inside"};
const Operation face_from_other{"face_from_other"};
const Operation face_to_inside{"face_to_inside"};
const Operation add_layer{.name = "interpolate", .set_matrices = set_extension};
const Operation strip_layer{.name = "interpolate_transposed", .set_matrices = set_extension};

const Operation dot3{.name = "dot3", .is_vector = true};
const Operation dot_many{.name = "dot_many", .is_vector = true, .takes_list = true};
const Operation axpy_many{.name = "axpy_many", .is_vector = true, .takes_list = true};

const Operation advect{.name = "advect", .own = {.geometry = "M"}};
const Operation advect_scalar{.name = "advect_scalar", .own = {.geometry = "M"}};

const Operation history = own_vector("neko_history", {
    .files = "history.h", .outputs = "f# last# before#", .terms = Terms::in_place,
    .per_point = "u# lag# older# mass", .host_scalars = "e# b#",
    .ranged = "e#", .least = 0.125, .most = 0.25});

const Operation fingerprint = own_vector("neko_fingerprint", {
    .files = "fingerprint.h", .sums = "print", .per_point = "mass"});
const Operation fingerprint_of_samples{.name = "neko_fingerprint_of_samples", .is_vector = true,
    .takes_samples = true, .own = {
    .files = "fingerprint.h", .flags = SEMTUNE_VECTOR, .sums = "print", .per_point = "a# b# c#"}};

const Operation cfl{.name = "neko_cfl", .own = {
    .files = "metrics.h cfl.h", .maxima = "cfl deviation", .per_point = "u v w inverse_jacobian",
    .per_layer = "inverse_dr inverse_ds inverse_dt", .geometry = "M"}};

const Operation curl{.name = "neko_curl", .own = {
    .files = "metrics.h curl.h", .outputs = "cx cy cz", .fields = "u v w",
    .per_point = "inverse_mass", .geometry = "M"}};
const Operation acceleration{.name = "neko_acceleration", .own = {
    .files = "metrics.h acceleration.h", .outputs = "ax ay az", .fields = "cx cy cz",
    .per_point = "inverse_mass fx fy fz", .host_scalars = "mu inverse_rho", .geometry = "M"}};
const Operation pressure_residual{.name = "neko_pressure_residual", .own = {
    .files = "metrics.h pressure_residual.h", .outputs = "residual", .terms = Terms::flux,
    .fields = "p", .per_point = "ax ay az", .host_scalars = "inverse_rho", .geometry = "M G"}};
const Operation subtract_surface = own_vector("neko_subtract_surface", {
    .files = "subtract_surface.h", .outputs = "residual", .terms = Terms::in_place,
    .per_point = "x y z", .host_scalars = "factor"});
const Operation velocity_residual{.name = "neko_velocity_residual", .own = {
    .files = "metrics.h velocity_residual.h", .outputs = "rx ry rz",
    .terms = Terms::flux_and_direct, .fields = "u v w p", .per_point = "fx fy fz",
    .host_scalars = "h1 h2", .geometry = "M G B"}};

const Operation stiffness{.name = "neko_stiffness", .own = {
    .files = "metrics.h stiffness.h", .outputs = "au", .terms = Terms::flux, .fields = "u",
    .host_scalars = "h1", .geometry = "G"}};
const Operation helmholtz_vector{.name = "neko_helmholtz_vector", .own = {
    .files = "metrics.h helmholtz_vector.h", .flags = SEMTUNE_INDEPENDENT, .outputs = "au av aw",
    .terms = Terms::flux_and_direct, .fields = "u v w", .host_scalars = "h1 h2",
    .geometry = "G B"}};
const Operation helmholtz_one{.name = "neko_helmholtz_one", .own = {
    .files = "metrics.h energy.h helmholtz_one.h", .outputs = "au", .terms = Terms::flux_and_direct,
    .sums = "uau", .per_node = "u", .host_scalars = "h1 h2", .geometry = "G B"}};
const Operation helmholtz_three{.name = "neko_helmholtz_three", .own = {
    .files = "metrics.h energy.h helmholtz_three.h", .outputs = "au av aw",
    .terms = Terms::flux_and_direct, .sums = "uau vav waw", .per_node = "u v w",
    .host_scalars = "h1 h2", .geometry = "G B"}};
const Operation helmholtz_varying{.name = "neko_helmholtz_varying", .own = {
    .files = "metrics.h energy.h helmholtz_varying.h", .outputs = "au",
    .terms = Terms::flux_and_direct, .sums = "uau", .per_node = "u", .per_point = "h1 h2",
    .host_scalars = "with_mass", .geometry = "G B"}};
const Operation extremes = own_vector("neko_extremes", {
    .files = "extremes.h", .maxima = "most1 negated1 most2 negated2", .per_point = "h1 h2"});

const Operation cg_start = over_nodes("neko_cg_start", {
    .files = "cg.h cg_start.h", .outputs = "p inverse_diagonal weight", .sums = "rr rz",
    .summed = "f diagonals mult", .per_point = "share"});
const Operation cg_direction = own_vector("neko_cg_direction", {
    .files = "cg.h cg_direction.h", .outputs = "p", .terms = Terms::in_place, .per_point = "z",
    .results = "rz rz_before", .ranged = "rz", .least = 0.125, .most = 0.25});
const Operation cg_first_update = over_nodes("neko_cg_first_update", {
    .files = "cg.h cg_first_update.h", .outputs = "x z", .sums = "rr rz", .summed = "w",
    .per_point = "p inverse_diagonal weight", .results = "rz_before pw"});
const Operation cg_update = over_nodes("neko_cg_update", {
    .files = "cg.h cg_update.h", .outputs = "x z", .terms = Terms::in_place, .sums = "rr rz",
    .summed = "w", .per_point = "p inverse_diagonal weight", .results = "rz_before pw"});
const Operation scatter{"scatter"};

const Operation cg_start_three = over_nodes("neko_cg_start_three", {
    .files = "cg.h cg_start_three.h", .outputs = "p# inverse_diagonal weight", .sums = "rr# rz#",
    .summed = "f# diagonals mult", .per_point = "share"});
const Operation cg_direction_three = own_vector("neko_cg_direction_three", {
    .files = "cg.h cg_direction_three.h", .outputs = "p#", .terms = Terms::in_place,
    .per_point = "z#", .results = "rz# rz_before#", .ranged = "rz#", .least = 0.125, .most = 0.25});
const Operation cg_first_update_three = over_nodes("neko_cg_first_update_three", {
    .files = "cg.h cg_first_update_three.h", .outputs = "x# z#", .sums = "rr# rz#", .summed = "w#",
    .per_point = "p# inverse_diagonal weight", .results = "rz_before# pw#"});
const Operation cg_update_three = over_nodes("neko_cg_update_three", {
    .files = "cg.h cg_update_three.h", .outputs = "x# z#", .terms = Terms::in_place,
    .sums = "rr# rz#", .summed = "w#", .per_point = "p# inverse_diagonal weight",
    .results = "rz_before# pw#"});

const Operation coarse_start = own_vector("neko_coarse_start", {
    .files = "coarse_start.h", .outputs = "z", .per_point = "r inverse_diagonal weight"});
const Operation coarse_sums = own_vector("neko_coarse_sums", {
    .files = "coarse_sums.h", .sums = "rr rz zw zs ps", .per_point = "r z w p s weight"});
// With this range the test data is never done, which would hide the arithmetic.
const Operation coarse_step = own_vector("neko_coarse_step", {
    .files = "coarse_step.h", .outputs = "x r z p s", .terms = Terms::in_place,
    .per_point = "w inverse_diagonal weight", .results = "rr rz zw zs ps rz_before",
    .host_scalars = "small_enough", .ranged = "rz small_enough", .least = 0.125, .most = 0.25});

const Operation normalise = own_vector("neko_normalise", {
    .files = "normalise.h", .outputs = "v", .per_point = "r", .results = "rr"});
const Operation scal{.name = "scal", .is_vector = true};
const Operation xpay{.name = "xpay", .is_vector = true};

const Operation gather{"gather"};
const Operation subtract = own_vector("neko_subtract", {
    .files = "subtract.h", .outputs = "x", .terms = Terms::in_place, .per_point = "y"});
const Operation multiply = own_vector("neko_multiply", {
    .files = "multiply.h", .outputs = "x", .terms = Terms::in_place, .per_point = "factor",
    .ranged = "factor", .least = 1 - 0x1p-12, .most = 1 + 0x1p-12});
const Operation restrict_residual{.name = "neko_restrict", .own = {
    .files = "restrict.h", .outputs = "coarse", .per_point = "fine mult"}};
const Operation prolong{.name = "neko_prolong", .own = {
    .files = "prolong.h", .outputs = "fine", .terms = added, .per_point = "coarse"},
    .set_matrices = set_transposed_prolongation};
const Operation finish_multigrid{.name = "neko_finish_multigrid", .own = {
    .files = "finish_multigrid.h", .outputs = "z", .terms = Terms::at_points,
    .fields = "correction", .per_point = "smoothed weight mult"}};

}  // namespace kernels
// clang-format on

}  // namespace semtune::neko
