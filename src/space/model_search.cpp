#include "space/model_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "support/deadline.hpp"

namespace semtune::core {
namespace {

constexpr std::size_t blind_points = 8;
// Of the later points, so many are blind too, and so many may come from anywhere in the space.
constexpr double blind_share = 0.15;
constexpr double distant_share = 0.75;
// The knobs' effects choose so many of the rest, once there are enough times to fit them.
constexpr double share_by_effects = 0.3;
constexpr std::size_t times_for_effects = 17;
// A likely shape counts as much as this share of the ranks.
constexpr double weight_of_prior = 0.25;

bool is_power_of_two(std::int64_t value) {
  return value > 0 && std::has_single_bit(static_cast<std::uint64_t>(value));
}

// Hardware cares whether a count is a power of two, and otherwise how often two divides it.
void add_count(Features& features, std::int64_t count) {
  features.push_back(std::log2(static_cast<float>(std::max<std::int64_t>(count, 1))));
  features.push_back(is_power_of_two(count) ? 1 : 0);
  features.push_back(static_cast<float>(std::countr_zero(static_cast<std::uint32_t>(count))));
}

Features features_of(const Lattice& lattice, const Point& point, const BlockShape& shape) {
  Features features;
  for (std::size_t knob = 0; knob < point.size(); ++knob) {
    const std::vector<int>& values = lattice.values[knob];
    if (values.size() < 2) continue;
    features.push_back(static_cast<float>(
        std::ranges::count_if(values, [&](int value) { return value < point[knob]; })));
    if (std::ranges::max(values) > 4 && !std::ranges::all_of(values, is_power_of_two))
      features.push_back(is_power_of_two(point[knob]) ? 1 : 0);
  }
  add_count(features, shape.threads);
  double work = 1;
  for (const std::int64_t extent : shape.covers) {
    add_count(features, extent);
    work *= static_cast<double>(extent);
  }
  features.push_back(static_cast<float>(std::log2(work)));
  features.push_back(static_cast<float>(std::log2(work / static_cast<double>(shape.threads))));
  return features;
}

double prior_of(const BlockShape& shape) {
  return (is_power_of_two(shape.threads) ? 0.5 : 0) + (shape.threads % 64 == 0 ? 0.25 : 0) +
         (std::ranges::all_of(shape.covers, is_power_of_two) ? 0.25 : 0);
}

std::size_t differences(const Point& one, const Point& other) {
  std::size_t count = 0;
  for (std::size_t n = 0; n < one.size(); ++n) count += one[n] != other[n] ? 1 : 0;
  return count;
}

}  // namespace

ModelSearch::ModelSearch(Lattice lattice, unsigned seed)
    : lattice_(std::move(lattice)), random_(seed) {
  for (const Point& point : lattice_.sample) {
    if (Site* site = site_at(point)) untaken_.push_back(site);
  }
}

ModelSearch::Site* ModelSearch::site_at(const Point& point) {
  const auto [found, is_new] = sites_.try_emplace(point);
  std::optional<Site>& site = found->second;
  if (const std::optional<BlockShape> shape = is_new ? lattice_.shape_of(point) : std::nullopt)
    site = Site{point, features_of(lattice_, point, *shape), prior_of(*shape)};
  return site ? &*site : nullptr;
}

// A neighbour differs in one knob.
const std::vector<ModelSearch::Site*>& ModelSearch::neighbours_of(Site& site) {
  if (site.neighbours) return *site.neighbours;
  std::vector<Site*> found;
  for (std::size_t knob = 0; knob < site.point.size(); ++knob) {
    Point point = site.point;
    for (const int value : lattice_.values[knob]) {
      point[knob] = value;
      if (Site* other = site_at(point); other != nullptr && other != &site) found.push_back(other);
    }
  }
  return site.neighbours.emplace(std::move(found));
}

std::vector<ModelSearch::Site*> ModelSearch::draw(std::size_t count) {
  std::erase_if(untaken_, std::mem_fn(&Site::is_taken));
  if (untaken_.size() <= count) return untaken_;
  std::vector<Site*> drawn(count);
  for (Site*& site : drawn) site = untaken_[random_.below(untaken_.size())];
  return drawn;
}

// The further a point is from the best, the less often its neighbours come up.
std::vector<ModelSearch::Site*> ModelSearch::near_the_best() {
  std::vector<Site*> near;
  std::size_t centres = 0;
  const std::size_t wanted = 1 + random_.below(4);
  for (Site* centre : observed_) {
    const std::size_t before = near.size();
    std::ranges::remove_copy_if(neighbours_of(*centre), std::back_inserter(near),
                                std::mem_fn(&Site::is_taken));
    if (near.size() > before && ++centres == wanted) break;
  }
  return near;
}

// It takes a likely shape, as far from the points so far as may be.
ModelSearch::Site* ModelSearch::blind_choice() {
  Site* best = nullptr;
  double best_score = -1;
  for (Site* site : draw(64)) {
    std::size_t distance = site->point.size();
    for (const Site* other : taken_)
      distance = std::min(distance, differences(site->point, other->point));
    const double score =
        site->prior + static_cast<double>(distance) / static_cast<double>(site->point.size() + 1);
    if (score > best_score) std::tie(best, best_score) = std::pair(site, score);
  }
  return best;
}

ModelSearch::Site* ModelSearch::guided_choice() {
  // A fit takes the longer, and one more example changes it the less, the more it has.
  if (!forest_ || observed_.size() > fitted_to_ + fitted_to_ / 32) {
    std::vector<Example> examples;
    double rank = 0;
    for (std::size_t n = 0; n < observed_.size(); ++n) {
      if (n > 0 && observed_[n]->time > observed_[n - 1]->time) rank = static_cast<double>(n);
      examples.push_back({&observed_[n]->features, rank / static_cast<double>(observed_.size())});
    }
    forest_.emplace(std::move(examples), random_);
    fitted_to_ = observed_.size();
  }
  const Forest& forest = *forest_;
  std::vector<Site*> pool = near_the_best();
  if (pool.empty() || random_.between(0, 1) < distant_share)
    std::ranges::copy(draw(512), std::back_inserter(pool));
  // Where the trees disagree, a point may be better than their mean.
  const double daring = random_.between(0, 2);
  Site* best = nullptr;
  double best_score = unlimited;
  for (Site* site : pool) {
    const auto [mean, spread] = forest.predict(site->features);
    const double score = mean - daring * spread - weight_of_prior * site->prior;
    if (score < best_score) std::tie(best, best_score) = std::pair(site, score);
  }
  return best;
}

// It makes the two best changes that gain. If that point is taken, or none gains, it goes on down
// the list until it has a new one.
ModelSearch::Site* ModelSearch::choice_by_effects() {
  if (observed_.size() < times_for_effects || observed_.front()->time == unlimited) return nullptr;
  std::vector<TimedPoint> times;
  times.reserve(observed_.size());
  for (const Site* site : observed_) times.push_back({&site->point, site->time});
  const Site* const best = observed_.front();
  const Site* reached = best;
  Site* choice = nullptr;
  for (const auto [knob, value, effect] : draw_knob_effects(lattice_.values, times, random_)) {
    if (choice != nullptr && (effect >= 0 || differences(reached->point, best->point) >= 2)) break;
    if (reached->point[knob] != best->point[knob]) continue;
    Point point = reached->point;
    point[knob] = value;
    Site* const site = site_at(point);
    if (site == nullptr || (site->is_taken && effect >= 0)) continue;
    reached = site;
    if (!site->is_taken) choice = site;
  }
  return choice;
}

std::optional<Point> ModelSearch::next() {
  const bool is_blind = observed_.size() < blind_points / 2 || taken_.size() < blind_points ||
                        random_.between(0, 1) < blind_share;
  Site* site = is_blind ? blind_choice() : nullptr;
  if (site == nullptr && random_.between(0, 1) < share_by_effects) site = choice_by_effects();
  if (site == nullptr && !observed_.empty()) site = guided_choice();
  if (site == nullptr) return std::nullopt;
  take(site->point);
  return site->point;
}

void ModelSearch::take(const Point& point) {
  Site* const site = site_at(point);
  if (site != nullptr && !std::exchange(site->is_taken, true)) taken_.push_back(site);
}

void ModelSearch::observe(const Point& point, std::optional<double> time) {
  take(point);
  Site* const site = site_at(point);
  if (site == nullptr) return;
  site->time = time.value_or(unlimited);
  observed_.insert(std::ranges::upper_bound(observed_, site->time, {}, &Site::time), site);
}

}  // namespace semtune::core
