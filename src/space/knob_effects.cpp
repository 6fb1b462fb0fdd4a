#include "space/knob_effects.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace semtune::core {
namespace {

// A value that has not been tried is expected to cost half of this.
constexpr double typical_effect = 0.15;
// A failure, and whatever takes over twice the best time, counts as this.
constexpr double worst_loss = 0.7;
constexpr int sweeps = 20;

// One unknown of the least squares, with the examples in which it appears.
struct Term {
  KnobEffect change{};
  double expected = 0;
  double weight_of_expected = 0;
  std::vector<std::size_t> examples;
};

}  // namespace

std::vector<KnobEffect> draw_knob_effects(const std::vector<std::vector<int>>& values,
                                          std::span<const TimedPoint> times, Random& random) {
  const Point& best = *times.front().point;
  const auto disturbed = [&](double value, double doubt) {
    return value + random.between(-doubt, doubt);
  };
  // The effects add up only roughly, so a point counts less if it is slow or far from the best.
  std::vector<double> residuals;
  std::vector<double> weights;
  for (const auto& [point, time] : times) {
    const double loss = std::min(worst_loss, std::log(time / times.front().time));
    const double changes = std::inner_product(best.begin(), best.end(), point->begin(), 0.0,
                                              std::plus(), std::not_equal_to());
    const double doubt = 0.01 + 0.15 * loss + 0.005 * changes;
    residuals.push_back(disturbed(loss, doubt));
    weights.push_back(1 / (doubt * doubt));
  }

  // The first term is the constant.
  std::vector<Term> terms{{.examples = std::vector<std::size_t>(times.size())}};
  std::iota(terms[0].examples.begin(), terms[0].examples.end(), 0);
  for (std::size_t knob = 0; knob < best.size(); ++knob) {
    for (const int value : values[knob]) {
      if (value == best[knob]) continue;
      Term& term = terms.emplace_back(Term{{knob, value, 0},
                                           disturbed(typical_effect / 2, typical_effect),
                                           1 / (typical_effect * typical_effect)});
      for (std::size_t n = 0; n < times.size(); ++n) {
        if ((*times[n].point)[knob] == value) term.examples.push_back(n);
      }
    }
  }
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (Term& term : terms) {
      double weight = term.weight_of_expected;
      double pull = weight * (term.expected - term.change.effect);
      for (const std::size_t n : term.examples) {
        weight += weights[n];
        pull += weights[n] * residuals[n];
      }
      term.change.effect += pull / weight;
      for (const std::size_t n : term.examples) residuals[n] -= pull / weight;
    }
  }

  std::vector<KnobEffect> effects;
  for (const Term& term : std::span(terms).subspan(1)) effects.push_back(term.change);
  std::ranges::stable_sort(effects, {}, &KnobEffect::effect);
  return effects;
}

}  // namespace semtune::core
