#include "neko/case_file/neko_case.hpp"

#include <algorithm>
#include <set>

#include "common/failure.hpp"
#include "neko/case_file/case_value.hpp"

namespace semtune::neko {
namespace {

using Operations = std::initializer_list<const Operation*>;

// Holds the kernels that have been asked for, each once.
struct Needs {
  std::vector<Kernel> kernels;
  std::set<std::string> warnings;
};

bool has_type(const CaseValue& list, std::string_view type) {
  return std::ranges::any_of(list.items(),
                             [&](const CaseValue& item) { return item["type"].keyword() == type; });
}

// Older versions give a preconditioner as a string, and newer ones as an object.
std::string preconditioner_of(const CaseValue& solver) {
  return solver["preconditioner"].keyword() + solver["preconditioner.type"].keyword();
}

// Collects the kernels that one case calls for. Where Neko's versions differ it takes those of
// each, since a kernel too many costs seconds, and one too few can end a run.
class CaseReader {
 public:
  explicit CaseReader(const nlohmann::json& document) : case_(CaseValue(&document, "")["case"]) {}

  Needs read() {
    const CaseValue order = case_["numerics.polynomial_order"];
    lx_ = number_or_constant(order, 1) + 1;
    if (lx_ > max_lx) {
      adapter::fail(SEMTUNE_BAD_ARGUMENT, "{} is {}, but must be from 1 to {}", order.path(),
                    lx_ - 1, max_lx - 1);
    }
    add({&kernels::ax_helm, lx_});
    for (const CaseValue& solver : solvers()) {
      for (const int level : coarser_levels(solver)) add({&kernels::ax_helm, level}, solver.path());
    }
    add_viscous_operators();
    // These also serve every model, statistic, filter and source term that takes a derivative.
    add_each({&kernels::opgrad, &kernels::cdtp, &kernels::dudxyz}, {.lx = lx_});
    add_advection();
    if (has_type(case_["simulation_components"], "lambda2")) add({&kernels::lambda2, lx_});
    add_gather_scatter(lx_);
    if (!case_["fluid"].exists()) return needs_;
    add_time_step();
    for (const CaseValue& solver : solvers()) add_solver(solver);
    add_jump_penalty(case_["fluid"]);
    for (const CaseValue& scalar : scalars()) add_jump_penalty(scalar);
    return needs_;
  }

 private:
  // `cause` is what has called for a size other than the case's own.
  void add(const Kernel& kernel, const std::string& cause = {}) {
    if (const int points = std::max(kernel.lx, kernel.lxd); points > max_lx) {
      needs_.warnings.insert(
          fmt::format("{} on {} points ({}) is left out, since semtune serves up to {}",
                      kernel.op->name, points, cause, max_lx));
    } else if (std::ranges::find(needs_.kernels, kernel) == needs_.kernels.end()) {
      needs_.kernels.push_back(kernel);
    }
  }

  void add_each(Operations operations, Kernel size, const std::string& cause = {}) {
    for (const Operation* op : operations) {
      size.op = op;
      add(size, cause);
    }
  }

  // A case file does not say whether the elements are parallelepipeds.
  void add_for_any_geometry(Operations operations, Kernel size, const std::string& cause = {}) {
    add_each(operations, size, cause);
    size.is_affine = true;
    add_each(operations, size, cause);
  }

  // Neko keeps integer and real constants apart, so one name may have both.
  [[nodiscard]] int number_or_constant(const CaseValue& value, int least) const {
    if (!value.is_name()) return value.whole_number(least);
    CaseValue found(nullptr, "");
    for (const CaseValue& constant : case_["constants"].items()) {
      if (constant["name"].text() == value.text() && !found.is_integer()) found = constant["value"];
    }
    return found
        .called(
            fmt::format("{} names '{:.40}' of case.constants, which", value.path(), value.text()))
        .whole_number(least);
  }

  // Neko looks at the list only if there is no single scalar.
  [[nodiscard]] std::vector<CaseValue> scalars() const {
    const CaseValue single = case_["scalar"];
    if (!single.exists()) return case_["scalars"].items();
    if (single["enabled"].exists() && !single["enabled"].is_on()) return {};
    return {single};
  }

  [[nodiscard]] std::vector<CaseValue> solvers() const {
    std::vector<CaseValue> all{case_["fluid.pressure_solver"], case_["fluid.velocity_solver"],
                               case_["fluid.ale.solver"]};
    for (const CaseValue& scalar : scalars()) all.push_back(scalar["solver"]);
    return all;
  }

  [[nodiscard]] bool is_compressible() const {
    return case_["fluid.scheme"].keyword() == "compressible";
  }

  // The sizes that a solver's multigrid has below the case's own, in the order of its cycle.
  [[nodiscard]] std::vector<int> coarser_levels(const CaseValue& solver) const {
    const std::string type = preconditioner_of(solver);
    if (type.starts_with("hsmg")) return {lx_ < 5 ? 3 : 4, 2};
    if (!type.starts_with("phmg")) return {};
    const CaseValue schedule = solver["preconditioner.pcoarsening_schedule"];
    if (!schedule.exists()) return {4, 2};
    std::vector<int> levels;
    for (const CaseValue& order : schedule.items()) levels.push_back(order.whole_number(1) + 1);
    return levels;
  }

  void add_viscous_operators() {
    // Before that switch existed, an eddy viscosity chose the stress form.
    const bool stress =
        case_["fluid.full_stress_formulation"].is_on() || case_["fluid.nut_field"].exists();
    // After 1.0 this scheme adds the stress form if there is a viscosity, which a user file can
    // set.
    if (is_compressible() || !stress) add({&kernels::ax_helm_vector, lx_});
    if (is_compressible() || stress) add({&kernels::ax_stress, lx_});
  }

  void add_advection() {
    const bool oifs = case_["numerics.oifs"].is_on();
    const bool dealias = case_["numerics.dealias"].is_on();
    // Whatever its name says, Neko takes this as the number of points. Older versions take 0 for
    // the default.
    const CaseValue points = case_["numerics.dealiased_polynomial_order"];
    const bool given = (oifs || dealias) && points.exists() && !points.is_zero();
    const int lxd = given ? number_or_constant(points, min_lx) : 3 * lx_ / 2;
    const std::string cause = points.path() + (given ? "" : ", by default");
    if (oifs) add({&kernels::convect_scalar, lxd, Basis::gauss}, cause);
    add(dealias ? Kernel{&kernels::opgrad, lxd, Basis::gauss} : Kernel{&kernels::conv1, lx_},
        cause);
    // With no more points than nodes, the rest is left to Neko.
    if ((!dealias && !oifs) || lxd <= lx_) return;
    const Kernel sizes{.lx = lx_, .lxd = lxd};
    add_each({&kernels::interpolate, &kernels::interpolate_transposed}, sizes, cause);
    if (oifs || !case_["fluid"].exists()) return;
    add_for_any_geometry({&kernels::advect}, sizes, cause);
    add({&kernels::fingerprint_of_samples, lxd}, cause);
    if (!scalars().empty()) add_for_any_geometry({&kernels::advect_scalar}, sizes, cause);
  }

  // A case file does not say how many ranks will run it.
  void add_gather_scatter(int lx, const std::string& cause = {}) {
    add_each({&kernels::gather_scatter, &kernels::pack, &kernels::unpack_copy}, {.lx = lx}, cause);
  }

  // Nor does it say whether the user file calls the Fortran module, so from here on the kernels of
  // both ways are added.
  void add_time_step() {
    const Kernel size{.lx = lx_};
    add_each({&kernels::dot3, &kernels::dot_many, &kernels::axpy_many}, size);
    // These make the boundary values of neighbouring elements agree.
    add_each({&kernels::gather_scatter_min, &kernels::gather_scatter_max, &kernels::pack_min,
              &kernels::pack_max},
             size);
    if (is_compressible()) return;
    add({.op = &kernels::cfl, .lx = lx_, .is_affine = true});
    add_each({&kernels::gather_scatter_vector, &kernels::history, &kernels::fingerprint,
              &kernels::fingerprint_of_samples, &kernels::subtract_surface},
             size);
    add_for_any_geometry(
        {&kernels::curl, &kernels::acceleration, &kernels::pressure_residual,
         &kernels::velocity_residual, &kernels::stiffness, &kernels::helmholtz_vector},
        size);
  }

  void add_solver(const CaseValue& solver) {
    const std::string preconditioner = preconditioner_of(solver);
    if (preconditioner == "jacobi" && solver["type"].keyword().ends_with("cg")) {
      add_for_any_geometry(
          {&kernels::helmholtz_one, &kernels::helmholtz_three, &kernels::helmholtz_varying},
          {.lx = lx_});
      add_each({&kernels::extremes, &kernels::scatter, &kernels::cg_start_three,
                &kernels::cg_direction_three, &kernels::cg_first_update_three,
                &kernels::cg_update_three, &kernels::cg_start, &kernels::cg_first_update,
                &kernels::cg_direction, &kernels::cg_update},
               {.lx = lx_});
    }
    if (solver["type"].keyword() == "gmres")
      add_each({&kernels::normalise, &kernels::scal, &kernels::xpay}, {.lx = lx_});
    const bool is_hybrid = preconditioner.starts_with("hsmg");
    const bool has_schwarz =
        is_hybrid || solver["preconditioner.smoother_cheby_acc"].keyword() == "schwarz";
    const std::vector<int> levels = coarser_levels(solver);
    if (levels.empty()) return;
    const bool module_serves = is_hybrid && lx_ > levels.front() &&
                               solver["preconditioner.coarse_grid.solver"].keyword() != "tamg";
    int fine = lx_;
    for (const int coarse : levels) {
      add_gather_scatter(coarse, solver.path());
      if (has_schwarz) add_schwarz_smoother(fine);
      if (fine > coarse) {
        add_each({&kernels::interpolate, &kernels::interpolate_transposed},
                 {.lx = coarse, .lxd = fine, .quadrature = Basis::gll}, solver.path());
      }
      if (module_serves) add_level_of_module(fine, coarse);
      fine = coarse;
    }
    // Every coarse solver takes inner products. phmg sets a smoother up there too, and never runs
    // it.
    const int coarsest = levels.back();
    add({&kernels::dot3, coarsest}, solver.path());
    if (has_schwarz && !is_hybrid) add_gather_scatter(coarsest + 2, smoother);
    if (module_serves)
      add_each({&kernels::coarse_start, &kernels::coarse_sums, &kernels::coarse_step},
               {.lx = coarsest});
  }

  void add_schwarz_smoother(int lx) {
    add_gather_scatter(lx + 2, smoother);
    add_each({&kernels::fdm, &kernels::face_from_inside, &kernels::face_from_other,
              &kernels::face_to_inside},
             {.lx = lx + 2}, smoother);
    add_each({&kernels::add_layer, &kernels::strip_layer}, {.lx = lx, .lxd = lx + 2}, smoother);
  }

  void add_level_of_module(int fine, int coarse) {
    add_each({&kernels::scatter, &kernels::gather, &kernels::subtract}, {.lx = fine + 2}, smoother);
    add({&kernels::multiply, fine});
    add({.op = &kernels::restrict_residual, .lx = coarse, .lxd = fine, .quadrature = Basis::gll});
    add(fine == lx_ ? Kernel{&kernels::finish_multigrid, coarse, Basis::gll, fine, Basis::gll}
                    : Kernel{.op = &kernels::prolong, .lx = fine, .lxd = coarse});
  }

  // The penalty swaps gradients through one more layer. Before 1.0 it was no source term.
  void add_jump_penalty(const CaseValue& equation) {
    const std::string name = "gradient_jump_penalty";
    if (has_type(equation["source_terms"], name) || equation[name + ".enabled"].is_on())
      add_gather_scatter(lx_ + 2, name);
  }

  static constexpr const char* smoother = "the Schwarz smoother";

  CaseValue case_;
  int lx_ = 0;
  Needs needs_;
};

}  // namespace

std::vector<Kernel> kernels_of_case(std::string_view text, const Options& options) {
  if (text.size() > max_case_bytes)
    adapter::fail(SEMTUNE_BAD_ARGUMENT, "it is longer than {} bytes", max_case_bytes);
  const nlohmann::json document = parse_case(text);
  const Needs needs = CaseReader(document).read();
  for (const std::string& warning : needs.warnings) log(options, LogLevel::warn, warning);
  return needs.kernels;
}

}  // namespace semtune::neko
