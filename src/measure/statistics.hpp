// Statistics that a few wild samples do not move. None takes an empty list.
#pragma once

#include <vector>

namespace semtune::core {

double median(std::vector<double> samples);

// The mean of those within three deviations of the median: as robust, and less noisy.
double inlier_mean(std::vector<double> samples);

// The median absolute deviation, scaled to match the standard deviation of a normal distribution.
double deviation(std::vector<double> samples);

}  // namespace semtune::core
