#include "kinds/element/reductions.hpp"

namespace semtune::core {
namespace {

constexpr int accumulator_words = 68;
constexpr int accumulator_copies = 16;

}  // namespace

std::int64_t accumulator_values(const Declaration& op) {
  return std::int64_t{op.reductions()} * accumulator_copies * accumulator_words;
}

Schedule with_reductions(const Declaration& op, Schedule schedule) {
  if (op.reductions() == 0) return schedule;
  schedule.launches.push_back(Launch::fixed(1));
  // Every family of GPUs has some shared memory, and the CPU has none.
  if (schedule.shared_bytes == 0) return schedule;
  const int slots = op.reductions() * std::max(schedule.threads, accumulator_words);
  schedule.shared_bytes = 8 * ((schedule.shared_bytes + 7) / 8 + slots);
  return schedule;
}

}  // namespace semtune::core
