#include "neko/phases.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace semtune::neko {
namespace {

using Clock = std::chrono::steady_clock;

// The first comes after the checks. A prime keeps clear of periods such as the projection's.
constexpr int steps_between_timings = 17;
constexpr std::string_view left_to_neko = "all that stays Neko's";

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// The arrays are too large for the last-level cache of most devices.
double bytes_per_second_of_copy(const Device& device, void* stream) {
  constexpr std::size_t bytes = std::size_t{128} << 20U;
  constexpr int copies = 4;
  const std::shared_ptr<void> from = device.allocate(bytes);
  const std::shared_ptr<void> to = device.allocate(bytes);
  for (void* array : {from.get(), to.get()}) device.fill(array, 1, bytes, stream);
  device.synchronize(stream);
  const Clock::time_point start = Clock::now();
  for (int n = 0; n < copies; ++n)
    device.copy(to.get(), from.get(), bytes, Direction::within_device, stream);
  device.synchronize(stream);
  return 2.0 * copies * bytes / seconds_since(start);
}

}  // namespace

Phases::Phases(Device device, Options options)
    : device_(std::move(device)),
      options_(std::move(options)),
      is_wanted_(options_.value("log") == "info" || options_.value("log") == "debug") {}

void Phases::charge_open_phase(void* stream) {
  device_.synchronize(stream);
  of_this_step_[open_.back()].seconds += seconds_since(since_);
  since_ = Clock::now();
}

void Phases::start_step(void* stream) {
  if (is_timing()) {
    leave(stream);
    for (const auto& [name, part] : std::exchange(of_this_step_, {})) {
      totals_[name].seconds += part.seconds;
      totals_[name].bytes += part.bytes;
    }
    ++timed_steps_;
  }
  if (!is_wanted_ || ++steps_ % steps_between_timings != 0) return;
  if (ceiling_ == 0) ceiling_ = bytes_per_second_of_copy(device_, stream);
  device_.synchronize(stream);
  since_ = Clock::now();
  open_.push_back(left_to_neko);
}

void Phases::enter(std::string_view name, void* stream) {
  if (!is_timing()) return;
  charge_open_phase(stream);
  open_.push_back(name);
}

void Phases::leave(void* stream) {
  if (!is_timing()) return;
  charge_open_phase(stream);
  open_.pop_back();
}

void Phases::count_bytes(double bytes) {
  if (is_timing()) of_this_step_[open_.back()].bytes += bytes;
}

void Phases::count_launch(const Plan& plan, std::int64_t count) {
  if (!is_timing()) return;
  const auto [known, is_new] = bytes_per_element_.try_emplace(&plan);
  if (is_new) known->second = nlohmann::json::parse(plan.json()).at("bytes_per_element");
  count_bytes(known->second * static_cast<double>(count));
}

void Phases::report() const {
  if (timed_steps_ == 0) return;
  log(options_, LogLevel::info,
      fmt::format("the phases of a step, as the mean of {}; the ceiling is a copy's {:.0f} GB/s",
                  timed_steps_, 1e-9 * ceiling_));
  std::vector<std::pair<std::string_view, Totals>> rows(totals_.begin(), totals_.end());
  std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.second.seconds; });
  for (const auto& [name, phase] : rows) {
    std::string line = fmt::format("{:>28} {:8.3f} ms", name, 1e3 * phase.seconds / timed_steps_);
    if (phase.bytes > 0) {
      line += fmt::format(" {:10.3f} MB, {:.2f} of the ceiling", 1e-6 * phase.bytes / timed_steps_,
                          phase.bytes / phase.seconds / ceiling_);
    }
    log(options_, LogLevel::info, line);
  }
}

}  // namespace semtune::neko
