#include "kinds/element/points.hpp"

#include "kinds/element/fit.hpp"
#include "kinds/numbering/numbering.hpp"
#include "model/reals.hpp"

namespace semtune::core {
namespace {

Basis basis_in(const ProblemSpec& spec, int lx) {
  const std::optional<Basis>& own = spec.own.basis;
  if (!own) return make_basis(spec.basis, lx);
  if (own->lx() != lx) {
    fail(SEMTUNE_BAD_ARGUMENT, "lx is {}, but the basis that was set has {} points", lx, own->lx());
  }
  return *own;
}

HashedTable hashed(const Basis& basis) {
  std::string bytes;
  for (const auto* values : {&basis.derivative, &basis.weights, &basis.nodes}) {
    bytes += bytes_of(*values, Precision::f64);
  }
  return {.name = basis.name, .hash = hash_of(bytes)};
}

// It is 0 with one size.
int lxd_in(const ProblemSpec& spec) {
  return spec.lxd.value_or(spec.own.interpolation ? spec.own.interpolation->lxd : 0);
}

std::string lxd_text(const Settings& settings) {
  return lxd_in(settings.problem) > 0 ? std::to_string(lxd_in(settings.problem)) : "";
}

std::string dim_text(const Settings& settings) {
  const SharedNumbering& numbering = settings.problem.own.numbering;
  return std::to_string(
      settings.problem.dim.value_or(numbering ? numbering->element_size().dim : 3));
}

void assign_lxd(Settings& settings, std::string_view value) {
  if (keyword_of(value) == "none") return settings.problem.lxd.reset();
  const std::int64_t lxd = parse_integer(value).value_or(0);
  if (lxd < min_lx || lxd > max_lx)
    fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not none, or a whole number from {} to {}", value, min_lx,
         max_lx);
  settings.problem.lxd = static_cast<int>(lxd);
}

}  // namespace

ElementPoints::ElementPoints(int lx, const ProblemSpec& spec) : ElementPoints(basis_in(spec, lx)) {
  const std::optional<Interpolation>& own = spec.own.interpolation;
  dim = spec.element_size(lx).dim;
  if (!spec.own.basis) rule = spec.basis;
  const int lxd = lxd_in(spec);
  if (lxd == 0) {
    if (nodes.name == HashedTable::callers_own) misfit = misfit_within(nodes);
    return;
  }
  if (own && (own->lx != lx || own->lxd != lxd)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "lx is {} and lxd is {}, but the interpolation that was set goes from {} to {} points", lx,
         lxd, own->lx, own->lxd);
  }
  if (!own && nodes.nodes.empty())
    fail(SEMTUNE_BAD_ARGUMENT,
         "lxd needs the nodes of the basis that was set, or an interpolation matrix");
  points = make_basis(spec.quadrature.value_or(PointRule::gauss), lxd);
  interpolation_is_own = own.has_value();
  if (!own) check_interval(nodes);
  interpolation = own ? *own : make_interpolation(nodes.nodes, points.nodes);
  if (own && !leads_to(*own, nodes, points)) {
    const Basis gll = make_basis(PointRule::gll, lxd);
    if (!spec.quadrature && leads_to(*own, nodes, gll)) {
      points = gll;
    } else {
      misfit.of_derivatives = misfit.of_places = fmt::format(
          "the interpolation that was set does not lead from the basis to the {} {} points. It has "
          "polynomial l at point q in matrix[q + lxd*l], or in Python matrix[q, l]",
          lxd, spec.quadrature ? points.name : "gauss or gll");
    }
  }
  if (lxd < lx) {
    misfit.of_derivatives = fmt::format(
        "lxd is {} and lx is {}, and fewer points than nodes cannot give a field's own derivative. "
        "Raise lxd to {} or more",
        lxd, lx, lx);
  }
}

std::optional<Interpolation> ElementPoints::interpolation_from(int lx) const {
  if (lx == 0 || lx == nodes.lx()) return interpolation;
  if (points.nodes.empty())
    fail(SEMTUNE_BAD_ARGUMENT,
         "an array with an lx of its own needs the nodes of the basis that was set");
  check_interval(points);
  const std::vector<double> from = make_basis(rule, lx).nodes;
  if (from == points.nodes) return {};
  return make_interpolation(from, points.nodes);
}

Parameters ElementPoints::parameters() const {
  Parameters all{.tables = {{"basis", hashed(nodes)}}};
  all.set_element_size({.lx = nodes.lx(), .dim = dim});
  if (!interpolation) return all;
  all.integers["lxd"] = points.lx();
  all.tables["quadrature"] = hashed(points);
  if (interpolation_is_own) {
    all.tables["interpolation"] = {.name = HashedTable::callers_own,
                                   .hash = hash_of(raw_bytes_of(interpolation->matrix))};
  }
  return all;
}

std::vector<Option> point_options() {
  return {
      keyword_option(
          "basis", "", [](auto& settings) -> auto& { return settings.problem.basis; },
          "the nodes of the derivative matrix"),
      {.name = "lxd",
       .values = "none, 2 to 24",
       .meaning = "the points per direction at which an element operator is evaluated",
       .assign = assign_lxd,
       .text = lxd_text},
      {.name = "quadrature",
       .values = "gauss, gll",
       .meaning = "which points those are",
       .assign =
           [](Settings& settings, std::string_view value) {
             settings.problem.quadrature = parse_keyword<PointRule>(value);
           },
       .text =
           [](const Settings& settings) {
             return name_of(settings.problem.quadrature.value_or(PointRule::gauss));
           }},
      {.name = "dim",
       .values = "3, 2, 1",
       .meaning = "hexahedra, quadrilaterals or lines; unless it is set, a numbering says which",
       .assign =
           [](Settings& settings, std::string_view value) {
             const std::int64_t dim = parse_integer(value).value_or(0);
             if (dim < 1 || dim > 3) fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not 1, 2 or 3", value);
             settings.problem.dim = static_cast<int>(dim);
           },
       .text = dim_text}};
}

}  // namespace semtune::core
