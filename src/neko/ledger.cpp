#include "neko/ledger.hpp"

#include "support/caller_state.hpp"

namespace semtune::neko {
namespace {

using namespace core;

std::int64_t calls_to_check() {
  constexpr std::int64_t usual_calls = 10;
  const std::string text = environment("SEMTUNE_NEKO_CHECK");
  if (text.empty() || keyword_of(text) == "off") return 0;
  if (keyword_of(text) == "on") return usual_calls;
  const std::int64_t calls = parse_integer(text).value_or(-1);
  if (calls < 0) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "SEMTUNE_NEKO_CHECK is '{}', but must be on, off or a number of calls", text);
  }
  return calls;
}

std::string counted(std::int64_t calls) {
  return fmt::format("{} call{}", calls, calls == 1 ? "" : "s");
}

}  // namespace

std::string Work::title() const {
  if (lx == 0) return std::string(name);
  return fmt::format("{} at lx {}{}", name, lx, to_lx == 0 ? "" : fmt::format(" to {}", to_lx));
}

Ledger::Ledger(const Device& device, Precision precision, LogLevel level)
    : device_(&device), precision_(precision), level_(level), calls_to_check_(calls_to_check()) {}

bool Ledger::serve(const Work& work, void* stream, const std::function<Touched()>& touched,
                   const std::function<void()>& ours) {
  Calls& calls = [&]() -> Calls& {
    const std::scoped_lock lock(mutex_);
    return served_[work];
  }();
  if (calls.checked < calls_to_check_) {
    const NeutralState neutral;
    if (!calls.check) calls.check.emplace(*device_, precision_, touched(), stream);
    if (calls.check->needs_nekos_result()) return true;
  }
  ours();
  ++calls.served;
  if (!calls.check) return false;

  const NeutralState neutral;
  const Difference difference = calls.check->compare();
  calls.check.reset();
  ++calls.checked;
  calls.largest_difference = std::max(calls.largest_difference, difference.found);
  if (difference.is_too_large && calls.differing++ == 0) {
    Log(level_).warn(fmt::format("{} differs from Neko's own result by {:.1e}, in call {}",
                                 work.title(), difference.found, calls.served));
  }
  return false;
}

void Ledger::leave_to_neko(std::string_view name, std::string_view reason) {
  const std::scoped_lock lock(mutex_);
  ++left_[fmt::format("{}, since {}", name, reason)];
}

void Ledger::report() {
  const std::scoped_lock lock(mutex_);
  const Log log(calls_to_check_ > 0 && level_ == LogLevel::warn ? LogLevel::info : level_);
  for (const auto& [work, calls] : served_) {
    std::string line = fmt::format("took over {}: {}", work.title(), counted(calls.served));
    if (calls.checked > 0) {
      line += fmt::format("; {} checked, {} differing (by at most {:.1e})", calls.checked,
                          calls.differing, calls.largest_difference);
    }
    log.info(line);
  }
  for (const auto& [what, calls] : left_)
    log.info(fmt::format("left to Neko: {}: {}", what, counted(calls)));
}

}  // namespace semtune::neko
