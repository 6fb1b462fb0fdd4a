#include "space/unused_pins.hpp"

#include <unistd.h>

#include <algorithm>

#include "space/pin.hpp"
#include "support/never_destroyed.hpp"
#include "support/process_lock.hpp"

namespace semtune::core {
namespace {

// Holds the operators' names that the process has met. ProcessLock guards it.
struct NamesMet {
  std::map<std::string, pid_t> in_pins;  // with the process, since a child of fork inherits them
  std::set<std::string> of_problems;
};

NamesMet& names_met() {
  static auto& instance = *never_destroyed<NamesMet>();
  return instance;
}

// This runs after the program's own exit handlers, which may still ask for plans.
[[gnu::destructor]] void warn_of_unused_pins() {
  const ProcessLock lock;
  for (const auto& [name, process] : names_met().in_pins) {
    if (process != getpid() || names_met().of_problems.contains(name)) continue;
    warn_at_exit(fmt::format(
        "the pin for '{}' had no effect: it is no built-in operator, and the program has asked for "
        "none of that name",
        name));
  }
}

}  // namespace

void note_scopes_of_pins(const Settings& settings, const Problem& problem) {
  const std::vector<Pin> pins = parse_pins(settings.strategy, problem.own_family());
  const Words kernels = kernels_in_pins(settings.strategy);
  const ProcessLock lock;
  names_met().of_problems.insert(keyword_of(problem.name));
  if (settings.log == LogLevel::off) return;
  for (const std::string& kernel : kernels) names_met().in_pins[kernel] = getpid();
  for (const Pin& pin : pins) {
    if (!pin.op.empty() && std::ranges::count(built_in_operators(), pin.op, &Operator::name) == 0)
      names_met().in_pins[pin.op] = getpid();
  }
}

}  // namespace semtune::core
