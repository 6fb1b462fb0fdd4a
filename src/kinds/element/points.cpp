#include "kinds/element/points.hpp"

#include "kinds/element/fit.hpp"
#include "model/reals.hpp"

namespace semtune::core {
namespace {

Basis basis_in(const Settings& settings, int lx) {
  const auto* own = settings.object<Basis>("basis");
  if (own == nullptr)
    return make_basis(parse_keyword<BasisKind>(settings.kind_option("basis", "gll")), lx);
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

Option basis_kind_option(const std::string& name, const std::string& values,
                         const std::string& meaning) {
  return {.name = name,
          .values = values,
          .meaning = meaning,
          .assign =
              [name](Settings& settings, std::string_view value) {
                settings.kind_options[name] = name_of(parse_keyword<BasisKind>(value));
              },
          .text = [name, first = split(values, ',').front()](
                      const Settings& settings) { return settings.kind_option(name, first); }};
}

std::string lxd_text(const Settings& settings) {
  const auto* own = settings.object<Interpolation>("interpolation");
  return settings.kind_option("lxd", own != nullptr ? std::to_string(own->lxd) : "");
}

void assign_lxd(Settings& settings, std::string_view value) {
  if (keyword_of(value) == "none") {
    settings.kind_options.erase("lxd");
    return;
  }
  const std::int64_t lxd = parse_integer(value).value_or(0);
  if (lxd < min_lx || lxd > max_lx)
    fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not none, or a whole number from {} to {}", value, min_lx,
         max_lx);
  settings.kind_options["lxd"] = std::to_string(lxd);
}

}  // namespace

ElementPoints::ElementPoints(int lx, const Settings& settings)
    : ElementPoints(basis_in(settings, lx)) {
  const auto* own = settings.object<Interpolation>("interpolation");
  const int lxd =
      std::stoi(settings.kind_option("lxd", std::to_string(own != nullptr ? own->lxd : 0)));
  if (lxd == 0) {
    if (nodes.name == HashedTable::callers_own) misfit = misfit_within(nodes);
    return;
  }
  if (own != nullptr && (own->lx != lx || own->lxd != lxd)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "lx is {} and lxd is {}, but the interpolation that was set goes from {} to {} points", lx,
         lxd, own->lx, own->lxd);
  }
  if (own == nullptr && nodes.nodes.empty())
    fail(SEMTUNE_BAD_ARGUMENT,
         "lxd needs the nodes of the basis that was set, or an interpolation matrix");
  points = make_basis(parse_keyword<BasisKind>(settings.kind_option("quadrature", "gauss")), lxd);
  interpolation_is_own = own != nullptr;
  if (own == nullptr) check_interval(nodes);
  interpolation = interpolation_is_own ? *own : make_interpolation(nodes.nodes, points.nodes);
  if (own != nullptr && !leads_to(*own, nodes, points)) {
    const Basis gll = make_basis(BasisKind::gll, lxd);
    const bool is_stated = settings.kind_options.contains("quadrature");
    if (!is_stated && leads_to(*own, nodes, gll)) {
      points = gll;
    } else {
      misfit.of_derivatives = misfit.of_places = fmt::format(
          "the interpolation that was set does not lead from the basis to the {} {} points. It has "
          "polynomial l at point q in matrix[q + lxd*l], or in Python matrix[q, l]",
          lxd, is_stated ? points.name : "gauss or gll");
    }
  }
  if (lxd < lx) {
    misfit.of_derivatives = fmt::format(
        "lxd is {} and lx is {}, and fewer points than nodes cannot give a field's own derivative. "
        "Raise lxd to {} or more",
        lxd, lx, lx);
  }
}

Parameters ElementPoints::parameters() const {
  Parameters all{.integers = {{"lx", nodes.lx()}}, .tables = {{"basis", hashed(nodes)}}};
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
  return {basis_kind_option("basis", "gll, gauss", "the nodes of the derivative matrix"),
          {.name = "lxd",
           .values = "none, 2 to 24",
           .meaning = "the points per direction at which an element operator is evaluated",
           .assign = assign_lxd,
           .text = lxd_text},
          basis_kind_option("quadrature", "gauss, gll", "which points those are")};
}

}  // namespace semtune::core
