#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/problem_spec.hpp"
#include "support/deadline.hpp"
#include "support/log.hpp"

namespace semtune::core {

constexpr int max_evaluations = 5000;

// Limits a search that learns.
struct SearchBudget {
  int evaluations = max_evaluations;
  double seconds = unlimited;
};

// Holds every option's value for one call.
struct Settings {
  ProblemSpec problem;
  std::optional<std::int64_t> elements;
  Backend backend = Backend::automatic;
  std::string strategy;
  Mode mode = Mode::automatic;
  bool needs_exact_size_class = false;  // for the offline job, another class is a miss
  Effort effort = Effort::normal;
  Switch reproducible = Switch::off;
  std::filesystem::path cache_dir;  // empty if there is none
  bool cache_is_off = false;        // the user asked for none
  std::vector<std::filesystem::path> cache_path;
  double memory_limit = unlimited;  // bytes
  double time_limit = unlimited;    // seconds
  double noise_limit = 0.2;
  std::optional<SearchBudget> budget;  // without one, the effort decides
  double hang_limit = 10;              // seconds
  LogLevel log = LogLevel::warn;
  std::filesystem::path record_dir;     // empty unless requests are recorded
  std::set<std::string> set_by_caller;  // the options that do not come from the environment
};

// Describes one option to semtune_options_set, the command line and the environment.
struct Option {
  std::string name;
  std::string variable;  // empty if the environment cannot set it
  std::string values;
  std::string meaning;
  // Throws if the value is not valid.
  std::function<void(Settings&, std::string_view)> assign;
  // Gives a text that `assign` takes back. It is empty where the option is unset.
  std::function<std::string(const Settings&)> text;
};

// `member` gives the value among the settings, which is an enumeration with words.
template <class Member>
Option keyword_option(std::string name, std::string variable, Member member, std::string meaning) {
  using Enum = std::remove_cvref_t<std::invoke_result_t<Member, Settings&>>;
  return {std::move(name),
          std::move(variable),
          join(words(Enum{})),
          std::move(meaning),
          [member](Settings& settings, std::string_view value) {
            std::invoke(member, settings) = parse_keyword<Enum>(value);
          },
          [member](const Settings& settings) { return name_of(std::invoke(member, settings)); }};
}

}  // namespace semtune::core
