// A second model of the times, in which each knob's value has an effect of its own. Where there are
// many knobs and few times, it finds small gains that a forest takes for noise.
#pragma once

#include <span>
#include <vector>

#include "support/random.hpp"

namespace semtune::core {

// Has a value for each knob.
using Point = std::vector<int>;

struct TimedPoint {
  const Point* point;
  double time;
};

// Says what one change to the best point would add to the logarithm of its time.
struct KnobEffect {
  std::size_t knob;
  int value;
  double effect;
};

// Fits the effects to the times, of which the best comes first and is finite. Each fit is disturbed
// at random, the more so where little is known. The most promising change comes first.
std::vector<KnobEffect> draw_knob_effects(const std::vector<std::vector<int>>& values,
                                          std::span<const TimedPoint> times, Random& random);

}  // namespace semtune::core
