#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/basis.hpp"
#include "model/deadline.hpp"
#include "model/keywords.hpp"
#include "model/operator.hpp"

namespace semtune::core {

// Every option's value for one call.
struct Settings {
  std::string op = "ax_helm";
  std::optional<Operator> own_operator;
  Precision precision = Precision::f64;
  std::optional<std::int64_t> elements;
  BasisKind basis = BasisKind::gll;
  std::optional<Basis> own_basis;
  int cluster = 16;
  Backend backend = Backend::automatic;
  std::string strategy;
  Mode mode = Mode::automatic;
  Effort effort = Effort::normal;
  Switch reproducible = Switch::off;
  std::filesystem::path cache_dir;  // empty if there is none
  bool cache_is_off = false;        // the user asked for none
  std::vector<std::filesystem::path> cache_path;
  double memory_limit = unlimited;  // bytes
  double time_limit = unlimited;    // seconds
  double noise_limit = 0.2;
  LogLevel log = LogLevel::warn;
};

struct Option {
  std::string name;
  std::string variable;  // empty if the environment cannot set it
  std::string values;
  std::string meaning;
  std::function<void(Settings&, std::string_view)> assign;
};

// The one table behind semtune_options_set, the command line and the environment.
const std::vector<Option>& option_table();

// Throws if there is none of that name.
const Option& option_named(std::string_view name);

// The values that a caller has set.
class Options {
 public:
  // Throws, and changes nothing, if the name or the value is not valid.
  void set(std::string_view name, std::string_view value);
  void set_basis(Basis basis);
  void set_operator(Operator op) { own_operator_ = std::move(op); }

  // Fills the rest in from the environment, and then from `settings`.
  [[nodiscard]] Settings resolve(Settings settings = {}) const;

 private:
  std::map<std::string, std::string> values_;
  std::optional<Basis> own_basis_;
  std::optional<Operator> own_operator_;
};

}  // namespace semtune::core
