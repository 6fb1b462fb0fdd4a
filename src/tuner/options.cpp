#include "tuner/options.hpp"

#include <algorithm>
#include <utility>

#include "kinds/raw/problem.hpp"
#include "space/pin.hpp"
#include "support/quantities.hpp"

namespace semtune::core {
namespace {

constexpr std::size_t max_value_bytes = 16384;

// A bare number is in bytes or seconds.
std::string limit_text(double limit) { return limit == unlimited ? "" : fmt::format("{}", limit); }

std::string noise_limit_text(const Settings& settings) {
  return settings.noise_limit == unlimited ? ""
                                           : fmt::format("{:.15g}%", 100 * settings.noise_limit);
}

std::string elements_text(const Settings& settings) {
  return settings.elements ? std::to_string(*settings.elements) : "";
}

std::string text_of_folders(const std::vector<std::filesystem::path>& folders) {
  return join({folders.begin(), folders.end()}, ":");
}

std::filesystem::path default_cache_dir() {
  // The XDG specification has a relative path ignored.
  const std::filesystem::path xdg = environment("XDG_CACHE_HOME");
  if (xdg.is_absolute()) return xdg / "semtune";
  const std::filesystem::path home = environment("HOME");
  return home.empty() ? home : home / ".cache" / "semtune";
}

void assign_elements(Settings& settings, std::string_view value) {
  if (keyword_of(value) == "none") return settings.elements.reset();
  settings.elements = parse_whole_number(value);
  if (settings.elements.value_or(-1) < 0) {
    fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not a whole number from 0 up", value);
  }
}

void assign_sizes(Settings& settings, std::string_view value) {
  settings.problem.sizes.clear();
  for (const std::string& item : split(keyword_of(value) == "none" ? "" : value, ',')) {
    const std::size_t equals = item.find('=');
    const std::string name(trim(std::string_view(item).substr(0, equals)));
    const auto size =
        equals != std::string::npos ? parse_whole_number(item.substr(equals + 1)) : std::nullopt;
    if (!size || !is_identifier(name))
      fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not a name and a whole number, as in n=1000", item);
    if (!settings.problem.sizes.emplace(name, *size).second)
      fail(SEMTUNE_BAD_ARGUMENT, "{} is given twice", name);
  }
}

std::string text_of_sizes(const Settings& settings) {
  Words items;
  for (const auto& [name, size] : settings.problem.sizes)
    items.push_back(fmt::format("{}={}", name, size));
  return join(items, ",");
}

// A bare number counts evaluations, so a time needs its unit.
void assign_budget(Settings& settings, std::string_view value) {
  if (keyword_of(value) == "auto" || keyword_of(value) == "none") return settings.budget.reset();
  const std::optional<std::int64_t> count = parse_whole_number(value);
  if (count ? *count < 0 || *count > max_evaluations
            : value.find_first_not_of("0123456789.") == std::string_view::npos)
    fail(SEMTUNE_BAD_ARGUMENT, "'{}' is neither from 0 to {} evaluations nor a time such as 40s",
         value, max_evaluations);
  settings.budget = count ? SearchBudget{.evaluations = static_cast<int>(*count)}
                          : SearchBudget{.seconds = parse_seconds(value)};
}

std::string budget_text(const Settings& settings) {
  if (!settings.budget) return "auto";
  const auto [evaluations, seconds] = *settings.budget;
  return seconds == unlimited ? std::to_string(evaluations) : fmt::format("{}s", seconds);
}

std::vector<std::filesystem::path> folders_named(std::string_view value) {
  std::vector<std::filesystem::path> folders;
  for (const std::string& name : split(value, ':')) {
    if (auto folder = folder_named(name); !folder.empty()) folders.push_back(std::move(folder));
  }
  return folders;
}

// Gives a switch or a count, which programs print in many ways, as the option itself spells it.
std::string in_usual_spelling(const Option& option, std::string_view value) {
  const Words values = split(option.values, ',');
  const auto takes = [&](const char* word) { return std::ranges::count(values, word) > 0; };
  if (takes("off") && means_off(value)) return "off";
  if (takes("on") && means_on(value)) return "on";
  if (std::ranges::count(kind_options(), option.name, &Option::name) == 0)
    return std::string(value);
  if (takes("none") && means_off(value)) return "none";
  const std::optional<std::int64_t> count = parse_whole_number(value);
  return count ? std::to_string(*count) : std::string(value);
}

void assign(const Option& option, const std::string& origin, std::string_view value,
            Settings& settings) {
  if (value.size() > max_value_bytes) {
    fail(SEMTUNE_BAD_ARGUMENT, "{}: the value is longer than {} bytes", origin, max_value_bytes);
  }
  try {
    option.assign(settings, in_usual_spelling(option, trim(value)));
  } catch (const Error& error) {
    fail(error.status(), "{}: {}", origin, error.what());
  }
}

std::vector<Option> common_options() {
  return {
      {"operator", "", "ax_helm, ...", "the operator to run",
       [](Settings& settings, std::string_view value) { settings.problem.op = keyword_of(value); },
       [](const Settings& settings) { return settings.problem.op; }},
      keyword_option(
          "precision", "", [](auto& settings) -> auto& { return settings.problem.precision; },
          "the arrays' number type"),
      {"elements", "", "a count", "the expected element count, which selects the size class",
       assign_elements, elements_text},
      {"sizes", "", "none, n=1000, ...", "the sizes that a kernel of your own is tuned for",
       assign_sizes, text_of_sizes},
      keyword_option("backend", "SEMTUNE_BACKEND", &Settings::backend, "where to run"),
      {"strategy", "SEMTUNE_STRATEGY", "a pin", "restricts the search, or fixes its result",
       [](Settings& settings, std::string_view value) {
         settings.strategy = means_off(value) ? "" : value;
       },
       [](const Settings& settings) { return settings.strategy; }},
      keyword_option("mode", "SEMTUNE_MODE", &Settings::mode, "when to tune"),
      keyword_option("effort", "SEMTUNE_EFFORT", &Settings::effort, "how many candidates to try"),
      {"budget", "SEMTUNE_BUDGET", "auto, 200, 40s, ...",
       "the evaluations or the time for a search that learns", assign_budget, budget_text},
      keyword_option("reproducible", "SEMTUNE_REPRODUCIBLE", &Settings::reproducible,
                     "allows only strategies that give the same bits"),
      {"cache_dir", "SEMTUNE_CACHE_DIR", "a folder, none", "the writable cache",
       [](Settings& settings, std::string_view value) {
         settings.cache_dir = folder_named(value);
         settings.cache_is_off = settings.cache_dir.empty();
       },
       [](const Settings& settings) { return settings.cache_dir.string(); }},
      {"cache_path", "SEMTUNE_CACHE_PATH", "folders with colons between",
       "read-only caches, searched after it",
       [](Settings& settings, std::string_view value) {
         settings.cache_path = folders_named(value);
       },
       [](const Settings& settings) { return text_of_folders(settings.cache_path); }},
      {"include_path", "", "folders with colons between",
       "where the files are that your operator's source includes",
       [](Settings& settings, std::string_view value) {
         settings.problem.include_path = folders_named(value);
       },
       [](const Settings& settings) { return text_of_folders(settings.problem.include_path); }},
      {"memory_limit", "SEMTUNE_MEMORY_LIMIT", "none, 512M, ...",
       "the most device memory that timing may take",
       [](Settings& settings, std::string_view value) {
         settings.memory_limit = parse_bytes(value);
       },
       [](const Settings& settings) { return limit_text(settings.memory_limit); }},
      {"time_limit", "SEMTUNE_TIME_LIMIT", "none, 30s, ...", "the time that tuning may take",
       [](Settings& settings, std::string_view value) {
         settings.time_limit = parse_seconds(value);
       },
       [](const Settings& settings) { return limit_text(settings.time_limit); }},
      {"noise_limit", "SEMTUNE_NOISE_LIMIT", "20%, none, ...",
       "the most timing noise with which a result is stored",
       [](Settings& settings, std::string_view value) {
         settings.noise_limit = parse_fraction(value);
       },
       noise_limit_text},
      {"hang_limit", "SEMTUNE_HANG_LIMIT", "10s, none, ...",
       "the time after which the offline job stops a kernel of your own",
       [](Settings& settings, std::string_view value) {
         settings.hang_limit = parse_seconds(value);
       },
       [](const Settings& settings) { return limit_text(settings.hang_limit); }},
      {"record", "SEMTUNE_RECORD", "none, a folder", "where to write each distinct request",
       [](Settings& settings, std::string_view value) {
         settings.record_dir = folder_named(value);
       },
       [](const Settings& settings) { return settings.record_dir.string(); }},
      keyword_option("log", "SEMTUNE_LOG", &Settings::log, "which messages to print"),
  };
}

}  // namespace

std::filesystem::path folder_named(std::string_view value) {
  if (value.empty()) fail(SEMTUNE_BAD_ARGUMENT, "the folder's name is empty");
  if (means_off(value) || value == "/dev/null") return {};
  if (means_on(value)) {
    fail(SEMTUNE_BAD_ARGUMENT, "'{0}' names no folder: give a path, or ./{0} for one of that name",
         value);
  }
  // A job script or a quoted value often leaves the tilde for us to expand.
  const std::string home = environment("HOME");
  if (!home.empty() && (value == "~" || value.starts_with("~/"))) {
    return home + std::string(value.substr(1));
  }
  return std::filesystem::absolute(value);
}

std::vector<Option> option_table() {
  std::vector<Option> table = common_options();
  table.insert(table.end(), kind_options().begin(), kind_options().end());
  return table;
}

Option option_named(std::string_view name) {
  std::string keyword = keyword_of(name);
  std::ranges::replace(keyword, '-', '_');
  const std::vector<Option> table = option_table();
  const auto found = std::ranges::find(table, keyword, &Option::name);
  if (found == table.end()) {
    fail(SEMTUNE_BAD_ARGUMENT, "unknown option '{}': the options are {}", name,
         join(names_of(table)));
  }
  return *found;
}

void Options::set(std::string_view name, std::string_view value) {
  const Option option = option_named(name);
  Settings trial;
  assign(option, option.name, value, trial);
  values_[option.name] = value;
  if (option.name == "operator") own.op = nullptr;
  if (option.name == "operator") own.kernel = nullptr;
  if (option.name == "basis") own.basis.reset();
}

void Options::set_checked(std::string_view name, std::string_view value) {
  const Option option = option_named(name);
  if (option.name == "operator") operator_named(value);
  if (option.name == "strategy" && !means_off(value))
    parse_pins(value,
               own.kernel ? std::make_shared<const Family>(raw_family(*own.kernel)) : nullptr);
  set(name, value);
}

void Options::fill_in(const Option& option, Settings& settings) const {
  if (const auto set = values_.find(option.name); set != values_.end()) {
    assign(option, option.name, set->second, settings);
    settings.set_by_caller.insert(option.name);
  } else if (const std::string value = environment(option.variable); !value.empty()) {
    assign(option, option.variable, value, settings);
  }
}

Settings Options::resolve(Settings settings) const {
  settings.cache_dir = default_cache_dir();
  settings.problem.own = own;
  for (const Option& option : option_table()) fill_in(option, settings);
  return settings;
}

Settings Options::resolve_only(const Option& option) const {
  Settings settings{.problem = {.own = own}, .cache_dir = default_cache_dir()};
  fill_in(option, settings);
  return settings;
}

std::string Options::text_of(std::string_view name) const {
  const Option option = option_named(name);
  if ((option.name == "operator" && (own.op || own.kernel)) ||
      (option.name == "basis" && own.basis))
    fail(SEMTUNE_BAD_ARGUMENT, "the {} is the caller's own, so no text stands for it", option.name);
  const std::string text = option.text(resolve_only(option));
  return text.empty() ? "none" : text;
}

}  // namespace semtune::core
