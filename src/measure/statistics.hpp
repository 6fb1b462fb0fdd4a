// Statistics that a few wild samples do not move. None takes an empty list.
#pragma once

#include <vector>

namespace semtune::core {

double median(std::vector<double> samples);

// The mean of the middle half: nearly as robust as the median, and less noisy.
double interquartile_mean(std::vector<double> samples);

// The median absolute deviation, scaled to match the standard deviation of a normal distribution.
double deviation(std::vector<double> samples);

}  // namespace semtune::core
