// How the benchmarks on the public interface take their times.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <semtune/semtune.hpp>

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// A sample is so many calls that the wait at its end does not count.
template <class PlanOrDevice>
double microseconds_of(const PlanOrDevice& plan, const std::function<void()>& work,
                       int calls = 40) {
  std::array<double, 7> samples{};
  for (double& sample : samples) {
    const Clock::time_point start = Clock::now();
    for (int n = 0; n < calls; ++n) work();
    plan.synchronize();
    sample = 1e6 * seconds_since(start) / calls;
  }
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}
