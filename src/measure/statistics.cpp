#include "measure/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace semtune::core {

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return std::midpoint(samples[(samples.size() - 1) / 2], samples[samples.size() / 2]);
}

double interquartile_mean(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto cut = std::ssize(samples) / 4;
  return std::accumulate(samples.begin() + cut, samples.end() - cut, 0.0) /
         static_cast<double>(std::ssize(samples) - 2 * cut);
}

double deviation(std::vector<double> samples) {
  const double centre = median(samples);
  for (double& sample : samples) sample = std::abs(sample - centre);
  return 1.4826 * median(samples);
}

}  // namespace semtune::core
