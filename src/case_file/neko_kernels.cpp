#include "case_file/neko_kernels.hpp"

#include <algorithm>

#include "kinds/pointwise/own_operator.hpp"
#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "space/pin.hpp"

namespace semtune::core {
namespace {

constexpr std::string_view own_prefix = "neko_";

// Declares the operator of one file in kernels/neko/. Arrays are listed by name, with spaces
// between. They are users' operators, so that a request file can hold them, and such a source
// cannot include another: its helpers are put in front of it.
struct NekoOperator {
  std::string name;
  std::string helpers;
  int flags = 0;
  std::string outputs;
  int terms = SEMTUNE_DIRECT;
  std::string sums;
  std::string fields;
  std::string per_point;
  std::string results;
  std::string host_scalars;
  std::map<std::string, Range> ranges;
};

std::vector<NekoOperator> neko_operators() {
  const std::string g = " g11 g22 g33 g12 g13 g23 ";
  const std::string m = " drdx dsdx dtdx drdy dsdy dtdy drdz dsdz dtdz ";
  const std::string metrics = "element/operators/metrics.h";
  const std::string curl = metrics + " neko/curl_of.h";
  const std::string layers = "neko/layers.h";
  // Timing a kernel in place with these makes no value subnormal or infinite.
  const Range near_one{1 - 0x1p-12, 1 + 0x1p-12};
  const Range small{0.125, 0.25};
  // clang-format off
  return {
      {.name = "helmholtz_vector", .flags = SEMTUNE_INDEPENDENT, .outputs = "au av aw",
       .terms = SEMTUNE_FLUX_AND_DIRECT, .fields = "u v w", .per_point = "h1" + g + "h2 B"},
      {.name = "curl", .helpers = curl, .outputs = "cx cy cz", .fields = "u v w",
       .per_point = m + "inverse_mass"},
      {.name = "acceleration", .helpers = curl, .outputs = "ax ay az", .fields = "cx cy cz",
       .per_point = m + "inverse_mass fx fy fz", .host_scalars = "mu inverse_rho"},
      {.name = "pressure_residual", .helpers = metrics, .outputs = "residual", .terms = SEMTUNE_FLUX,
       .fields = "p", .per_point = "ax ay az" + m + g, .host_scalars = "inverse_rho"},
      {.name = "velocity_residual", .helpers = metrics, .outputs = "rx ry rz", .fields = "p",
       .per_point = m + "fx fy fz au av aw"},
      {.name = "subtract_surface", .flags = SEMTUNE_VECTOR, .outputs = "residual",
       .terms = SEMTUNE_IN_PLACE, .per_point = "x y z", .host_scalars = "factor"},
      {.name = "multiply", .flags = SEMTUNE_VECTOR, .outputs = "x", .terms = SEMTUNE_IN_PLACE,
       .per_point = "factor", .ranges = {{"factor", near_one}}},
      {.name = "cg_start", .flags = SEMTUNE_VECTOR, .outputs = "p", .sums = "rr rz",
       .per_point = "f inverse_diagonal mult"},
      {.name = "cg_direction", .flags = SEMTUNE_VECTOR, .outputs = "p", .terms = SEMTUNE_IN_PLACE,
       .per_point = "r inverse_diagonal", .results = "rz rz_before", .ranges = {{"rz", small}}},
      {.name = "cg_first_update", .flags = SEMTUNE_VECTOR, .outputs = "x r", .sums = "rr rz",
       .per_point = "f p w inverse_diagonal mult", .results = "rz_before pw"},
      // With this range the test data is never done, which would hide the arithmetic.
      {.name = "cg_update", .flags = SEMTUNE_VECTOR, .outputs = "x r", .terms = SEMTUNE_IN_PLACE,
       .sums = "rr rz", .per_point = "p w inverse_diagonal mult",
       .results = "rz_before pw rr_before", .host_scalars = "small_enough",
       .ranges = {{"small_enough", small}}},
      {.name = "restrict", .outputs = "coarse", .per_point = "fine mult"},
      {.name = "prolong", .outputs = "fine", .terms = SEMTUNE_DIRECT | SEMTUNE_IN_PLACE,
       .per_point = "coarse"},
      {.name = "overlap", .helpers = layers, .outputs = "extended", .fields = "u"},
      {.name = "fold_own", .helpers = layers, .outputs = "e", .per_point = "extended"},
      {.name = "fold_faces", .helpers = layers, .outputs = "e",
       .terms = SEMTUNE_DIRECT | SEMTUNE_IN_PLACE, .per_point = "extended"}};
  // clang-format on
}

Declaration declared(const NekoOperator& row, int points) {
  std::string source;
  if (row.helpers == "neko/layers.h")
    source = fmt::format("constexpr int last = {};\n", points - 1);
  for (const std::string& file : split(row.helpers + " neko/" + row.name + ".h", ' '))
    source += kernel_files().at(file);
  OwnOperator op(std::string(own_prefix) + row.name, source, row.flags);
  for (const auto& [names, terms] : {std::pair(row.outputs, row.terms), {row.sums, SEMTUNE_SUM}}) {
    for (const std::string& name : split(names, ' ')) op.add_output(name, terms);
  }
  for (const auto& [names, kind] : {std::pair(row.fields, SEMTUNE_FIELD),
                                    {row.per_point, SEMTUNE_PER_POINT},
                                    {row.results, SEMTUNE_RESULT},
                                    {row.host_scalars, SEMTUNE_HOST_SCALAR}}) {
    for (const std::string& name : split(names, ' ')) op.add_input(name, kind, 1);
  }
  for (const auto& [name, range] : row.ranges) op.set_range(name, range);
  return op.finished();
}

// Copies the nodes into an element with one more layer. That layer gets zeros, or else the values
// from two layers in.
Interpolation extension(int lx, bool fills_layer) {
  const int lxd = lx + 2;
  Interpolation copy{
      .lx = lx, .lxd = lxd, .matrix = std::vector<double>(std::size_t{1} * lx * lxd)};
  for (int l = 0; l < lx; ++l) copy.matrix[l + 1 + lxd * l] = 1;
  if (fills_layer) copy.matrix[lxd] = copy.matrix[lxd - 1 + lxd * (lx - 2)] = 1;
  return copy;
}

Interpolation transposed_prolongation(int fine, int coarse) {
  const Interpolation up = make_interpolation(make_basis(BasisKind::gll, coarse).nodes,
                                              make_basis(BasisKind::gll, fine).nodes);
  Interpolation down{.lx = fine, .lxd = coarse};
  for (int l = 0; l < fine; ++l) {
    for (int q = 0; q < coarse; ++q) down.matrix.push_back(up.at(l, q));
  }
  return down;
}

// The signs give it the symmetry of a derivative, which the fastest kernels need.
Basis fetching_two_layers_in(int lx) {
  std::vector<double> matrix(std::size_t{1} * lx * lx);
  matrix[std::size_t{2} * lx] = -1;
  matrix[lx - 1 + lx * (lx - 3)] = 1;
  return own_basis(lx, matrix.data(), std::vector<double>(lx, 1).data(), nullptr);
}

void add_matrices(const NekoKernel& kernel, Settings& settings) {
  const auto& [op, lx, basis, lxd, quadrature] = kernel;
  if (op == "neko_toext" || op == "neko_toreg")
    settings.objects["interpolation"] = extension(lx, false);
  if (op == "neko_extend" || op.starts_with("neko_fold"))
    settings.objects["interpolation"] = extension(lx, true);
  if (op == "neko_prolong") settings.objects["interpolation"] = transposed_prolongation(lx, lxd);
  if (op == "neko_overlap") settings.objects["basis"] = fetching_two_layers_in(lx);
}

bool is_element_entry(std::string_view op) {
  const Words entries = split(
      "ax_helm ax_helm_vector ax_stress opgrad dudxyz conv1 cdtp lambda2 convect_scalar", ' ');
  return std::ranges::count(entries, op) > 0;
}

std::string pins_with_operators(const std::string& text) {
  Words kept;
  for (const std::string& clause : split(text, ';')) {
    if (!parse_pins(clause).front().op.empty()) kept.push_back(clause);
  }
  return join(kept, ";");
}

}  // namespace

NekoRequest request_for(const NekoKernel& kernel, Settings settings) {
  if (!is_element_entry(kernel.op) && !settings.strategy.empty()) {
    settings.strategy = pins_with_operators(settings.strategy);
    // A recorded request then says so, and the job's environment does not bring the pin back.
    settings.set_by_caller.insert("strategy");
  }
  settings.op = kernel.op;
  if (kernel.op == "neko_toext" || kernel.op == "neko_extend") settings.op = "interpolate";
  if (kernel.op == "neko_toreg") settings.op = "interpolate_transposed";
  settings.kind_options["basis"] = name_of(kernel.basis);
  if (kernel.lxd != 0) {
    settings.kind_options["lxd"] = std::to_string(kernel.lxd);
    settings.kind_options["quadrature"] = name_of(kernel.quadrature);
  }
  add_matrices(kernel, settings);

  bool is_vector = false;
  if (settings.op.starts_with(own_prefix)) {
    const std::vector<NekoOperator> rows = neko_operators();
    const auto row =
        std::ranges::find(rows, settings.op.substr(own_prefix.size()), &NekoOperator::name);
    if (row == rows.end()) throw std::logic_error("there is no kernel " + settings.op);
    settings.objects["operator"] = declared(*row, std::max(kernel.lx, kernel.lxd));
    is_vector = row->flags == SEMTUNE_VECTOR;
  } else {
    is_vector = !operator_named(settings.op).takes_lx;
  }
  if (!is_vector) return {kernel.lx, settings, 1};
  const int points = kernel.lx * kernel.lx * kernel.lx;
  if (settings.elements) *settings.elements *= points;
  return {0, settings, points};
}

}  // namespace semtune::core
