#include "case_file/neko_case.hpp"

#include <algorithm>
#include <cmath>

#include "case_file/strict_json.hpp"
#include "kinds/element/basis.hpp"
#include "support/json.hpp"

namespace semtune::core {
namespace {

// Refers to a value in the case file, with the path by which errors name it.
class CaseValue {
 public:
  CaseValue(const Json* json, std::string path) : json_(json), path_(std::move(path)) {}

  // Follows a path that has dots between its names.
  CaseValue operator[](const std::string& names) const {
    const Json* value = json_;
    for (const std::string& name : split(names, '.')) {
      value = value != nullptr && value->contains(name) ? &value->at(name) : nullptr;
    }
    return {value, path_.empty() ? names : path_ + "." + names};
  }

  [[nodiscard]] bool exists() const { return json_ != nullptr && !json_->is_null(); }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Json json() const { return exists() ? *json_ : Json(); }

  // The text is empty for anything but a string.
  [[nodiscard]] std::string text() const {
    return exists() && json_->is_string() ? json_->get<std::string>() : "";
  }

  // Neko takes any string but "true" for false, which the writer of "yes" does not mean.
  [[nodiscard]] bool is_on() const {
    if (!exists()) return false;
    if (json_->is_number()) return json_->get<double>() > 0;
    if (!json_->is_boolean() && text() != "true" && text() != "false")
      fail(SEMTUNE_BAD_ARGUMENT, "{} must be true or false", path_);
    return *json_ == true || text() == "true";
  }

  // Anything but a list counts as a list of one.
  [[nodiscard]] std::vector<CaseValue> items() const {
    if (!exists()) return {};
    if (!json_->is_array()) return {*this};
    std::vector<CaseValue> items;
    for (const Json& item : *json_)
      items.emplace_back(&item, fmt::format("{}[{}]", path_, items.size()));
    return items;
  }

 private:
  const Json* json_;
  std::string path_;
};

// Neko also takes a number in quotes.
std::optional<std::int64_t> integer_in(const std::string& text) {
  return parse_integer(text.substr(text.starts_with('+') ? 1 : 0));
}

int whole_number(const Json& value, const std::string& name, int least) {
  constexpr int most = 1000;
  double number = value.is_number() ? value.get<double>() : -1;
  if (value.is_string()) number = static_cast<double>(integer_in(value).value_or(-1));
  if (number < least || number > most || number != std::floor(number)) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} is {:.40}, but must be a whole number from {} to {}", name,
         value.is_null() ? "missing" : json_text(value), least, most);
  }
  return static_cast<int>(number);
}

// Collects the problems that one case calls for.
class CaseReader {
 public:
  CaseReader(const Json& document, Log log)
      : case_(CaseValue(&document, "")["case"]), log_(std::move(log)) {}

  std::vector<NekoKernel> read() {
    const CaseValue order = case_["numerics.polynomial_order"];
    lx_ = number_or_constant(order, 1) + 1;
    if (lx_ > max_lx) {
      fail(SEMTUNE_BAD_ARGUMENT, "{} is {}, but must be from 1 to {}", order.path(), lx_ - 1,
           max_lx - 1);
    }
    add({"ax_helm", lx_});
    for (const CaseValue& solver : solvers()) add_multigrid_levels(solver["preconditioner"]);
    add_viscous_operators();
    for (const char* op : {"opgrad", "cdtp", "dudxyz"}) add({op, lx_});
    add_advection();
    for (const CaseValue& component : case_["simulation_components"].items()) {
      if (component["type"].text() == "lambda2") add({"lambda2", lx_});
    }
    add({"gather_scatter", lx_});
    if (case_["fluid"].exists()) add_time_step();
    return problems_;
  }

 private:
  // `key` is what has called for a size other than the case's own.
  void add(const NekoKernel& problem, const std::string& key = {}) {
    if (const int points = std::max(problem.lx, problem.lxd); points > max_lx) {
      log_.warn(fmt::format("{} on {} points ({}) is left out, since semtune serves up to {}",
                            problem.op, points, key, max_lx));
    } else if (std::ranges::find(problems_, problem) == problems_.end()) {
      problems_.push_back(problem);
    }
  }

  // A string that is no number names one of the case's constants. Neko keeps integers and reals
  // apart, so one name may have both.
  [[nodiscard]] int number_or_constant(const CaseValue& value, int least) const {
    if (value.text().empty() || integer_in(value.text()))
      return whole_number(value.json(), value.path(), least);
    Json found;
    for (const CaseValue& constant : case_["constants"].items()) {
      if (constant["name"].text() != value.text() || found.is_number_integer()) continue;
      found = constant["value"].json();
    }
    return whole_number(
        found,
        fmt::format("{} names '{:.40}' of case.constants, which", value.path(), value.text()),
        least);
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

  // Older versions give a preconditioner as a string, and newer ones as an object.
  static std::string type_of(const CaseValue& preconditioner) {
    return keyword_of(preconditioner.text() + preconditioner["type"].text());
  }

  [[nodiscard]] int middle_level() const { return lx_ < 5 ? 3 : 4; }

  void add_multigrid_levels(const CaseValue& preconditioner) {
    const std::string type = type_of(preconditioner);
    if (type.starts_with("hsmg")) {
      for (const int level : {middle_level(), 2}) add({"ax_helm", level});
    }
    if (!type.starts_with("phmg")) return;
    const CaseValue schedule = preconditioner["pcoarsening_schedule"];
    if (!schedule.exists()) {
      for (const int level : {4, 2}) add({"ax_helm", level});
    }
    for (const CaseValue& order : schedule.items()) {
      add({"ax_helm", whole_number(order.json(), order.path(), 1) + 1}, schedule.path());
    }
  }

  void add_viscous_operators() {
    // Before that switch existed, an eddy viscosity chose the stress form.
    const bool stress =
        case_["fluid.full_stress_formulation"].is_on() || case_["fluid.nut_field"].exists();
    // This scheme adds the stress form once the viscosity is not 0, which a user file can decide.
    const bool compressible = keyword_of(case_["fluid.scheme"].text()) == "compressible";
    if (compressible || !stress) add({"ax_helm_vector", lx_});
    if (compressible || stress) add({"ax_stress", lx_});
  }

  void add_advection() {
    const bool oifs = case_["numerics.oifs"].is_on();
    const bool dealias = case_["numerics.dealias"].is_on();
    // Whatever its name says, Neko takes this as the number of points. Older versions take 0 for
    // the default.
    const CaseValue points = case_["numerics.dealiased_polynomial_order"];
    const bool given = (oifs || dealias) && points.exists() && points.json() != 0;
    const int lxd = given ? number_or_constant(points, min_lx) : 3 * lx_ / 2;
    const std::string key = points.path() + (given ? "" : ", by default");
    if (oifs) add({"convect_scalar", lxd, BasisKind::gauss}, key);
    add(dealias ? NekoKernel{"opgrad", lxd, BasisKind::gauss} : NekoKernel{"conv1", lx_}, key);
    if (!dealias && !oifs) return;
    for (const char* op : {"interpolate", "interpolate_transposed"})
      add({.op = op, .lx = lx_, .lxd = lxd}, key);
    if (oifs || !case_["fluid"].exists()) return;
    add({.op = "advect", .lx = lx_, .lxd = lxd}, key);
    if (!scalars().empty()) add({.op = "advect_scalar", .lx = lx_, .lxd = lxd}, key);
  }

  // A case file does not say whether the user file calls the Fortran module, so this adds the
  // kernels of both ways.
  void add_time_step() {
    for (const char* op :
         {"dot3", "dot_many", "neko_curl", "neko_acceleration", "neko_pressure_residual",
          "neko_subtract_surface", "neko_helmholtz_vector", "neko_velocity_residual"}) {
      add({op, lx_});
    }
    for (const CaseValue& solver : solvers()) {
      const std::string preconditioner = type_of(solver["preconditioner"]);
      if (preconditioner.starts_with("hsmg")) add_hybrid_schwarz();
      if (preconditioner == "jacobi" && keyword_of(solver["type"].text()) == "cg") {
        add({"ax_helm_mass", lx_});
        add_conjugate_gradients(lx_);
      }
    }
  }

  void add_conjugate_gradients(int lx) {
    for (const char* op :
         {"neko_cg_start", "dot3", "neko_cg_first_update", "neko_cg_direction", "neko_cg_update"})
      add({op, lx});
  }

  void add_hybrid_schwarz() {
    const std::string key = "the Schwarz smoother";
    for (const auto& [fine, coarse] : {std::pair(lx_, middle_level()), {middle_level(), 2}}) {
      add({"gather_scatter", coarse});
      for (const char* op : {"gather_scatter", "fdm", "face_from_inside", "face_from_other",
                             "face_to_inside", "neko_overlap"})
        add({op, fine + 2}, key);
      for (const char* op :
           {"neko_toext", "neko_toreg", "neko_extend", "neko_fold_own", "neko_fold_faces"})
        add({.op = op, .lx = fine, .lxd = fine + 2}, key);
      add({"neko_multiply", fine});
      if (fine <= coarse) continue;
      for (const char* op : {"interpolate", "interpolate_transposed", "neko_restrict"})
        add({.op = op, .lx = coarse, .lxd = fine, .quadrature = BasisKind::gll});
      add({.op = "neko_prolong", .lx = fine, .lxd = coarse});
    }
    add_conjugate_gradients(2);
  }

  CaseValue case_;
  Log log_;
  int lx_ = 0;
  std::vector<NekoKernel> problems_;
};

}  // namespace

std::vector<NekoKernel> problems_of_case(std::string_view text, const Log& log) {
  if (text.size() > max_case_bytes)
    fail(SEMTUNE_BAD_ARGUMENT, "it is longer than {} bytes", max_case_bytes);
  const Json document = parse_json(strict_json(text), RepeatedNames::first_counts);
  return CaseReader(document, log).read();
}

}  // namespace semtune::core
