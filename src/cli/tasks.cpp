#include "cli/tasks.hpp"

#include <algorithm>

#include "cache/store.hpp"
#include "cli/neko_case.hpp"
#include "kinds/raw/description.hpp"
#include "request_file/request_file.hpp"
#include "space/pin.hpp"

namespace semtune::cli {
namespace {

using namespace core;

constexpr std::string_view usual_lx = "8";

template <class Value>
void add_once(std::vector<Value>& list, const Value& value) {
  if (std::ranges::find(list, value) == list.end()) list.push_back(value);
}

Words listed(const Flags& flags, const std::string& option, const Words& all) {
  const auto given = flags.options.find(option);
  if (given == flags.options.end()) return {all.front()};
  if (keyword_of(given->second) == "all") return all;
  Words list;
  for (const std::string& item : split(keyword_of(given->second), ',')) add_once(list, item);
  if (list.empty())
    fail(SEMTUNE_BAD_ARGUMENT, "--{} lists nothing: give all, or some of {}", option, join(all));
  return list;
}

std::vector<Task> tasks_of_case(const Flags& flags) {
  std::vector<Precision> precisions;
  for (const std::string& precision : listed(flags, "precision", words(Precision{})))
    precisions.push_back(parse_keyword<Precision>(precision));
  return tasks_of_neko_case(flags, precisions);
}

Task task_of_kernel(const Flags& flags) {
  const auto kernel = std::make_shared<const KernelDescription>(read_kernel(flags.kernel));
  Task task{.lx = 0, .settings = common_settings(flags)};
  task.settings.problem.own.kernel = kernel;
  // What is wrong with the sizes or the pin is bad usage.
  const Request request(0, task.settings);
  if (flags.options.contains("strategy") && !task.settings.strategy.empty() &&
      !request.restriction.pin)
    fail(SEMTUNE_BAD_PIN, "--strategy has no pin for {0}: start it with {0}", kernel->name);
  return task;
}

// A flag beats what a file says.
std::vector<Task> tasks_of_requests(const Flags& flags) {
  std::vector<Task> tasks;
  for (auto& [lx, options] : read_requests(flags.requests)) {
    for (const auto& [name, value] : flags.options) {
      if (name != "precision") options.set(name, value);
    }
    Settings settings = options.resolve();
    for (const std::string& precision : flags.options.contains("precision")
                                            ? listed(flags, "precision", words(Precision{}))
                                            : Words{name_of(settings.problem.precision)}) {
      settings.problem.precision = parse_keyword<Precision>(precision);
      for (const int size : lx == 0 || flags.lx.empty() ? std::vector{lx} : parse_lx_list(flags.lx))
        tasks.push_back({size, settings});
    }
  }
  return tasks;
}

// A scope that is no built-in operator may be a user's own, or a typing error. A flag that
// would have no effect at all is taken for an error, unless a cache knows its operator.
void check_scopes(const Flags& flags, const Settings& settings) {
  const std::vector<Pin> pins = parse_pins(settings.strategy);
  for (const Pin& pin : pins) {
    if (pin.op.empty() || std::ranges::count(built_in_operators(), pin.op, &Operator::name) > 0)
      continue;
    if (!Store(settings, Log(LogLevel::off)).list(pin.op + "-").empty()) continue;
    if (pins.size() == 1 && flags.options.contains("strategy")) operator_named(pin.op);
    Log(settings.log)
        .warn(fmt::format(
            "the pin for '{}' has no effect here, since no built-in operator has that name",
            pin.op));
  }
}

std::vector<Task> tasks_of_operators(const Flags& flags, Settings settings) {
  const std::vector<int> sizes = parse_lx_list(flags.lx.empty() ? usual_lx : flags.lx);
  std::vector<Task> tasks;
  for (const std::string& op : listed(flags, "operator", names_of(built_in_operators()))) {
    settings.problem.op = operator_named(op).name;
    const bool is_named =
        keyword_of(flags.options.contains("operator") ? flags.options.at("operator") : "") != "all";
    if (!is_named && settings.problem.lxd && operator_named(op).refuses_lxd) continue;
    if (!is_named && settings.problem.dim.value_or(3) < 3 && !operator_named(op).serves_any_dim)
      continue;
    for (const std::string& precision : listed(flags, "precision", words(Precision{}))) {
      settings.problem.precision = parse_keyword<Precision>(precision);
      const bool takes_lx = operator_named(op).takes_lx;
      for (const int lx : takes_lx ? sizes : std::vector{0}) {
        if (takes_lx) check_lx(lx);
        tasks.push_back({lx, settings});
      }
    }
  }
  return tasks;
}

}  // namespace

std::vector<int> parse_lx_list(std::string_view text) {
  std::vector<int> list;
  for (const std::string& item : split(text, ',')) {
    const auto dash = item.find('-', 1);
    const auto first = parse_integer(item.substr(0, dash));
    const auto last = dash == std::string::npos ? first : parse_integer(item.substr(dash + 1));
    if (!first || !last || *first > *last) {
      fail(SEMTUNE_BAD_ARGUMENT, "--lx takes 8, 4,6,8 or 2-16, not '{}'", item);
    }
    if (*first != 0 || *last != 0) {
      check_lx(*first);
      check_lx(*last);
    }
    for (auto lx = *first; lx <= *last; ++lx) add_once(list, static_cast<int>(lx));
  }
  if (list.empty()) fail(SEMTUNE_BAD_ARGUMENT, "--lx lists nothing");
  return list;
}

Settings common_settings(const Flags& flags) {
  Options options;
  for (const auto& [name, value] : flags.options) {
    if (name != "operator" && name != "precision") options.set(name, value);
  }
  if (!flags.sizes.empty()) options.set("sizes", join(flags.sizes));
  return options.resolve();
}

std::vector<Task> tasks_of(const Flags& flags) {
  if (!flags.kernel.empty()) return {task_of_kernel(flags)};
  const Settings settings = common_settings(flags);
  if (!flags.requests.empty()) return tasks_of_requests(flags);
  check_scopes(flags, settings);
  return flags.case_file.empty() ? tasks_of_operators(flags, settings) : tasks_of_case(flags);
}

}  // namespace semtune::cli
