#include "space/strategy_lattice.hpp"

#include <bit>

#include "model/residency.hpp"

namespace semtune::core {
namespace {

// A long range is tried at every small value, and from there on at 2^n and 3 * 2^n.
bool is_worth_a_try(const Knob& knob, int value) {
  const int bits = std::popcount(static_cast<unsigned>(value));
  if (knob.power_of_two) return bits == 1;
  return value <= 8 || bits == 1 ||
         (bits == 2 && value % 3 == 0 && std::has_single_bit(value / 3U));
}

// A launch bound that asks for more blocks than the shared memory holds only makes the kernel
// spill, and one that the most registers would meet changes nothing.
bool has_useful_bound(const Strategy& strategy, const Target& target, const Schedule& schedule) {
  const int bound = strategy.knobs.contains("occupancy") ? strategy["occupancy"] : 0;
  return bound == 0 ||
         (bound >= occupancy_for(target, schedule, target.backend == Backend::hip ? 512 : 255) &&
          bound <= occupancy_for(target, schedule, 32));
}

}  // namespace

StrategyLattice::StrategyLattice(const Space& space, const Family& family,
                                 const std::vector<Strategy>& known)
    : space_(space), family_(family), known_{make_strategy(space.problem(), family)} {
  std::ranges::copy_if(known, std::back_inserter(known_),
                       [&](const Strategy& strategy) { return strategy.family == family.name; });
  for (const Knob& knob : family.knobs) values_.push_back(values_to_try(knob));
}

std::vector<int> StrategyLattice::values_to_try(const Knob& knob) const {
  if (!knob.choices.empty()) return knob.choices;
  std::set<int> values;
  for (const Strategy& strategy : known_) values.insert(strategy[knob.name]);
  const bool has_effect = std::ranges::count(knob.no_effect_on, space_.target().backend) == 0;
  const int most = std::min({knob.most, space_.problem().most_of_use(knob), 1 << 16});
  for (int value = knob.least; has_effect && value <= most; ++value) {
    if (is_worth_a_try(knob, value)) values.insert(value);
  }
  return {values.begin(), values.end()};
}

Point StrategyLattice::point_of(const Strategy& strategy) const {
  Point point;
  for (const Knob& knob : family_.knobs) point.push_back(strategy[knob.name]);
  return point;
}

Strategy StrategyLattice::strategy_at(const Point& point) const {
  Strategy strategy = known_.front();
  for (std::size_t n = 0; n < point.size(); ++n) strategy.knobs[family_.knobs[n].name] = point[n];
  return strategy;
}

std::optional<BlockShape> StrategyLattice::shape_at(const Point& point) const {
  for (std::size_t n = 0; n < point.size(); ++n) {
    if (std::ranges::count(values_[n], point[n]) == 0) return std::nullopt;
  }
  const Strategy strategy = strategy_at(point);
  if (!space_.refuse(strategy).empty()) return std::nullopt;
  if (family_.shape) return family_.shape(space_.problem(), space_.target(), strategy);
  const Schedule schedule = space_.schedule(strategy);
  const bool is_pinned = space_.pin() && space_.pin()->fixed.knobs.contains("occupancy");
  if (!is_pinned && !has_useful_bound(strategy, space_.target(), schedule)) return std::nullopt;
  return BlockShape{schedule.threads, {schedule.launches.front().elements}};
}

// Most of a family's space is slow or does not fit, so its sample changes a few knobs of what is
// known. In a long range it takes the nearer of two values.
std::set<Point> StrategyLattice::sample() const {
  std::set<Point> sample;
  if (family_.sample) {
    for (const Strategy& strategy : space_.sample(family_, 16384))
      sample.insert(point_of(strategy));
    return sample;
  }
  Random random(1);
  for (int turn = 0; turn < 512 * family_.share; ++turn) {
    Point point = point_of(known_[random.below(known_.size())]);
    const double share_changed = random.between(0.1, 0.7);
    for (std::size_t n = 0; n < point.size(); ++n) {
      if (random.between(0, 1) >= share_changed) continue;
      const int one = values_[n][random.below(values_[n].size())];
      const int other = values_[n].size() > 4 ? values_[n][random.below(values_[n].size())] : one;
      point[n] = std::abs(one - point[n]) < std::abs(other - point[n]) ? one : other;
    }
    sample.insert(space_.pin() ? point_of(space_.pin()->applied_to(strategy_at(point))) : point);
  }
  return sample;
}

Lattice StrategyLattice::lattice() const {
  const std::set<Point> points = sample();
  return {.values = values_,
          .shape_of = [this](const Point& point) { return shape_at(point); },
          .sample = {points.begin(), points.end()}};
}

}  // namespace semtune::core
