#include "sem/neko_case.hpp"

#include <algorithm>

#include "model/basis.hpp"
#include "model/json.hpp"

namespace semtune::core {
namespace {

std::size_t closing_quote(const std::string& text, std::size_t opening) {
  std::size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at;
}

// Neko reads with JSON-Fortran, which lets /, ! and # start a comment, and lists end in a comma.
// They become spaces, so that an error's line and column still hold.
std::string strict_json(std::string text) {
  auto comma = std::string::npos;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '/' || c == '!' || c == '#') {
      for (; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) text[at] = ' ';
    } else if (!trim({&c, 1}).empty()) {
      if ((c == '}' || c == ']') && comma != std::string::npos) text[comma] = ' ';
      comma = c == ',' ? at : std::string::npos;
    }
    if (c == '"') at = closing_quote(text, at);
  }
  return text;
}

class CaseFile {
 public:
  explicit CaseFile(std::string_view text) {
    if (text.size() > max_case_bytes)
      fail(SEMTUNE_BAD_ARGUMENT, "it is longer than {} bytes", max_case_bytes);
    json_ = parse_json(strict_json(std::string(text)));
  }

  // Under `case`, with dots between the names. Null if it is not there.
  [[nodiscard]] const Json& at(const std::string& path) const {
    static const Json absent;
    const Json* value = &json_;
    for (const std::string& name : split("case." + path, '.')) {
      value = value->is_object() && value->contains(name) ? &value->at(name) : &absent;
    }
    return *value;
  }

  [[nodiscard]] bool is_on(const std::string& path) const {
    if (!at(path).is_null() && !at(path).is_boolean())
      fail(SEMTUNE_BAD_ARGUMENT, "case.{} must be true or false", path);
    return at(path) == true;
  }

  // A number that is `short_by` less than an lx.
  static int lx_from(const Json& value, const std::string& path, int short_by) {
    const double lx = value.is_number() ? value.get<double>() + short_by : 0;
    if (lx < min_lx || lx > max_lx || lx != static_cast<int>(lx)) {
      fail(SEMTUNE_BAD_ARGUMENT, "case.{} is {:.40}, but must be a whole number from {} to {}",
           path, value.is_null() ? "missing" : json_text(value), min_lx - short_by,
           max_lx - short_by);
    }
    return static_cast<int>(lx);
  }

 private:
  Json json_;
};

std::vector<int> multigrid_levels(const CaseFile& file, int lx) {
  const std::string path = "fluid.pressure_solver.preconditioner";
  const Json& type = file.at(path).is_object() ? file.at(path + ".type") : file.at(path);
  const std::string name = type.is_string() ? keyword_of(type.get<std::string>()) : "";
  if (name.starts_with("hsmg")) return {lx < 5 ? 3 : 4, 2};
  if (!name.starts_with("phmg")) return {};
  const std::string schedule = path + ".pcoarsening_schedule";
  if (file.at(schedule).is_null()) return {4, 2};
  std::vector<int> levels;
  for (const Json& order : file.at(schedule))
    levels.push_back(CaseFile::lx_from(order, schedule, 1));
  return levels;
}

// Whatever its name says, Neko takes dealiased_polynomial_order as the number of points.
int dealiased_lx(const CaseFile& file, int lx) {
  const std::string path = "numerics.dealiased_polynomial_order";
  const bool given = !file.at(path).is_null() && file.at(path) != 0;
  return CaseFile::lx_from(given ? file.at(path) : Json(3 * lx / 2),
                           given ? path : path + " (by default)", 0);
}

bool wants_lambda2(const CaseFile& file) {
  return std::ranges::any_of(file.at("simulation_components"), [](const Json& component) {
    return component.is_object() && component.contains("type") && component.at("type") == "lambda2";
  });
}

}  // namespace

std::vector<Need> needs_of_case(std::string_view text) {
  const CaseFile file(text);
  const std::string order = "numerics.polynomial_order";
  const int lx = CaseFile::lx_from(file.at(order), order, 1);
  std::vector<Need> needs;
  const auto add = [&](const Need& need) {
    if (std::ranges::find(needs, need) == needs.end()) needs.push_back(need);
  };
  add({"ax_helm", lx});
  for (const int level : multigrid_levels(file, lx)) add({"ax_helm", level});
  // Before that switch existed, an eddy viscosity chose the stress form.
  const bool stress =
      file.is_on("fluid.full_stress_formulation") || !file.at("fluid.nut_field").is_null();
  add({stress ? "ax_stress" : "ax_helm_vector", lx});
  for (const char* op : {"opgrad", "cdtp", "dudxyz"}) add({op, lx});

  const bool oifs = file.is_on("numerics.oifs");
  if (oifs) add({"convect_scalar", dealiased_lx(file, lx), BasisKind::gauss});
  if (file.is_on("numerics.dealias")) {
    add({"opgrad", dealiased_lx(file, lx), BasisKind::gauss});
  } else {
    add({"conv1", lx});
  }
  if (wants_lambda2(file)) add({"lambda2", lx});
  return needs;
}

}  // namespace semtune::core
