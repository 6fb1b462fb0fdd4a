#include "common/ledger.hpp"

#include <algorithm>

#include "common/failure.hpp"
#include "common/variables.hpp"

namespace semtune::adapter {
namespace {

constexpr int checks_if_on = 10;
constexpr std::int64_t elements_by_default = 1024;

// A run often starts from zeros, which show nothing. So more calls may be checked, up to a limit.
constexpr std::int64_t tries_per_check = 4;

std::optional<int> checks_in(const char* name) {
  const std::string text = variable(name);
  const auto is_one_of = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, lower_case(text)) > 0;
  };
  if (text.empty()) return std::nullopt;
  if (is_one_of({"off", "false", "no", "none", "null", "disabled"})) return 0;
  if (is_one_of({"on", "true", "yes"})) return checks_if_on;
  if (const std::optional<int> calls = count_in(text)) return calls;
  fail(SEMTUNE_BAD_ARGUMENT, "{} is '{:.40}', but must be on, off or a number of calls", name,
       text);
}

std::string counted(std::int64_t calls) {
  return fmt::format("{} call{}", calls, calls == 1 ? "" : "s");
}

}  // namespace

std::string Work::title() const {
  if (lx == 0) return std::string(name);
  return fmt::format("{} at lx {}{}", name, lx, to_lx == 0 ? "" : fmt::format(" to {}", to_lx));
}

Ledger::Ledger(SolverNames names, Device device, Precision precision, Options options)
    : solver_(names.solver),
      device_(std::move(device)),
      precision_(precision),
      options_(std::move(options)),
      asked_checks_(checks_in(names.check_variable)),
      checks_(asked_checks_.value_or(names.checks_by_default)) {}

Ledger::Calls& Ledger::calls_of(const Work& work) {
  const std::scoped_lock lock(mutex_);
  return served_[work];
}

bool Ledger::needs_check(const Calls& calls) const {
  return !calls.has_differed && calls.shown_right < checks_ &&
         calls.checked < tries_per_check * checks_;
}

bool Ledger::will_check(const Work& work) { return needs_check(calls_of(work)); }

std::int64_t Ledger::elements_to_compare(std::int64_t elements) const {
  return asked_checks_ ? elements : std::min(elements, elements_by_default);
}

Next Ledger::serve(const Service& service) {
  Calls& calls = calls_of(service.work);
  if (service.solver_can_run && needs_check(calls)) {
    const NoTraps no_traps;
    if (!calls.check)
      calls.check.emplace(ArrayAccess(device_, precision_, service.stream), service.touched());
    if (calls.check->needs_solvers_result()) return Next::solvers_own_and_ask_again;
  }
  if (!calls.has_differed) {
    service.run();
    ++calls.served;
  }
  if (calls.check) judge(service, *calls.check, calls);
  calls.check.reset();
  if (!calls.has_differed) return Next::nothing;
  leave_to_solver(service.work.title(), "its result has differed");
  return Next::solvers_own;
}

void Ledger::judge(const Service& service, const Check& check, Calls& calls) const {
  const NoTraps no_traps;
  const Difference difference = check.compare(service.largest_over_ranks);
  ++calls.checked;
  calls.largest_difference = std::max(calls.largest_difference, difference.found);
  if (!difference.is_too_large) {
    calls.shown_right += difference.shows_nothing ? 0 : 1;
    return;
  }
  calls.has_differed = true;
  check.restore();
  log(options_, LogLevel::warn,
      fmt::format("{0} differs from {1}'s own result by {2:.1e}, in call {3}, and goes back to {1}",
                  service.work.title(), solver_, difference.found, calls.served));
}

void Ledger::leave_to_solver(std::string_view name, std::string_view reason) {
  const std::scoped_lock lock(mutex_);
  ++left_[fmt::format("{}, since {}", name, reason)];
}

void Ledger::report() {
  const std::scoped_lock lock(mutex_);
  Options options = options_;
  if (asked_checks_ > 0 && options.value("log") == "warn") options.log(LogLevel::info);
  for (const auto& [work, calls] : served_) {
    if (calls.served == 0) continue;
    std::string line = fmt::format("took over {}: {}", work.title(), counted(calls.served));
    if (calls.checked > 0) {
      line += fmt::format("; {} checked, {} differing (by at most {:.1e})", calls.checked,
                          calls.has_differed ? 1 : 0, calls.largest_difference);
    }
    log(options, LogLevel::info, line);
  }
  for (const auto& [what, calls] : left_)
    log(options, LogLevel::info, fmt::format("left to {}: {}: {}", solver_, what, counted(calls)));
}

}  // namespace semtune::adapter
