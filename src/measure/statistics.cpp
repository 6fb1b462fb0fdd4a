#include "measure/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace semtune::core {

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return std::midpoint(samples[(samples.size() - 1) / 2], samples[samples.size() / 2]);
}

double inlier_mean(std::vector<double> samples) {
  const double centre = median(samples);
  const double reach = 3 * deviation(samples);
  std::erase_if(samples, [&](double sample) { return std::abs(sample - centre) > reach; });
  return std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

double deviation(std::vector<double> samples) {
  const double centre = median(samples);
  for (double& sample : samples) sample = std::abs(sample - centre);
  return 1.4826 * median(samples);
}

}  // namespace semtune::core
