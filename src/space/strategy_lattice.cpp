#include "space/strategy_lattice.hpp"

#include <bit>

namespace semtune::core {
namespace {

// A family that lacks a knob has this value there.
constexpr int no_such_knob = -1;

// A long range is tried at every small value, and from there on at 2^n and 3 * 2^n.
bool is_worth_a_try(const Knob& knob, int value) {
  const int bits = std::popcount(static_cast<unsigned>(value));
  if (knob.power_of_two) return bits == 1;
  return value <= 8 || bits == 1 ||
         (bits == 2 && value % 3 == 0 && std::has_single_bit(value / 3U));
}

}  // namespace

StrategyLattice::StrategyLattice(const Space& space, const std::vector<Strategy>& known)
    : space_(space), known_(known) {
  for (const Family* family : space.families()) {
    for (const Knob& knob : family->knobs) {
      if (std::ranges::count(knobs_, knob.name) == 0) knobs_.push_back(knob.name);
    }
  }
  for (const Family* family : space.families()) {
    std::vector<std::vector<int>>& values = values_.emplace_back();
    for (const std::string& name : knobs_) {
      const auto knob = std::ranges::find(family->knobs, name, &Knob::name);
      values.push_back(knob != family->knobs.end() ? values_to_try(*family, *knob)
                                                   : std::vector{no_such_knob});
    }
  }
}

std::vector<int> StrategyLattice::values_to_try(const Family& family, const Knob& knob) const {
  if (!knob.choices.empty()) return knob.choices;
  std::set<int> values{knob.default_value};
  for (const Strategy& strategy : known_) {
    if (strategy.family == family.name) values.insert(strategy[knob.name]);
  }
  const bool has_effect = std::ranges::count(knob.no_effect_on, space_.target().backend) == 0;
  for (int value = knob.least; has_effect && value <= std::min(knob.most, 1 << 16); ++value) {
    if (is_worth_a_try(knob, value)) values.insert(value);
  }
  return {values.begin(), values.end()};
}

Point StrategyLattice::point_of(const Strategy& strategy) const {
  const std::vector<const Family*>& families = space_.families();
  Point point{static_cast<int>(std::ranges::find(families, strategy.family, &Family::name) -
                               families.begin())};
  for (const std::string& knob : knobs_)
    point.push_back(strategy.knobs.contains(knob) ? strategy[knob] : no_such_knob);
  return point;
}

Strategy StrategyLattice::strategy_at(const Point& point) const {
  Strategy strategy = make_strategy(space_.problem(), *space_.families().at(point.front()));
  for (std::size_t n = 0; n < knobs_.size(); ++n) {
    if (strategy.knobs.contains(knobs_[n])) strategy.knobs[knobs_[n]] = point[n + 1];
  }
  return strategy;
}

std::optional<BlockShape> StrategyLattice::shape_at(const Point& point) const {
  if (std::cmp_greater_equal(point.front(), values_.size())) return std::nullopt;
  for (std::size_t n = 0; n < knobs_.size(); ++n) {
    if (std::ranges::count(values_[point.front()][n], point[n + 1]) == 0) return std::nullopt;
  }
  const Strategy strategy = strategy_at(point);
  if (!space_.refuse(strategy).empty()) return std::nullopt;
  const Family& family = family_of(strategy);
  if (family.shape) return family.shape(space_.problem(), space_.target(), strategy);
  const Schedule schedule = space_.schedule(strategy);
  return BlockShape{schedule.threads, {schedule.launches.front().elements}};
}

// Most of a family's space is slow or does not fit, so its sample changes a few knobs of what is
// known.
void StrategyLattice::add_sample(std::size_t family, std::set<Point>& sample) const {
  const Family& own = *space_.families()[family];
  if (own.sample) {
    for (const Strategy& strategy : space_.sample(own, 16384)) sample.insert(point_of(strategy));
    return;
  }
  std::vector starts{make_strategy(own.name)};
  std::ranges::copy_if(known_, std::back_inserter(starts),
                       [&](const Strategy& strategy) { return strategy.family == own.name; });
  Random random(1);
  for (int turn = 0; turn < 512 * own.share; ++turn) {
    Point point = point_of(starts[random.below(starts.size())]);
    const double share_changed = random.between(0.1, 0.7);
    for (std::size_t n = 0; n < knobs_.size(); ++n) {
      const std::vector<int>& values = values_[family][n];
      if (random.between(0, 1) < share_changed) point[n + 1] = values[random.below(values.size())];
    }
    sample.insert(space_.pin() ? point_of(space_.pin()->applied_to(strategy_at(point))) : point);
  }
}

Lattice StrategyLattice::lattice() const {
  std::vector<std::set<int>> all(1 + knobs_.size());
  std::set<Point> sample;
  for (std::size_t family = 0; family < values_.size(); ++family) {
    all.front().insert(static_cast<int>(family));
    for (std::size_t n = 0; n < knobs_.size(); ++n)
      all[n + 1].insert(values_[family][n].begin(), values_[family][n].end());
    add_sample(family, sample);
  }
  Lattice lattice{.shape_of = [this](const Point& point) { return shape_at(point); },
                  .sample = {sample.begin(), sample.end()}};
  for (const std::set<int>& values : all) lattice.values.emplace_back(values.begin(), values.end());
  return lattice;
}

}  // namespace semtune::core
