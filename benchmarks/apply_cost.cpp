// What one call of semtune_apply costs, on an element so small that the call is nearly all of it.
// apply_cost.py does the same from Python.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <semtune/semtune.hpp>

int main() try {
  const auto ax = semtune::tune_or_load(2, semtune::Options().mode(semtune::Mode::no_tune));
  const semtune::Array<double> input(ax, 8, 1.0);
  semtune::Array<double> w(ax, 8);
  void* const output = w.data();
  const std::vector<const void*> inputs(8, input.data());
  constexpr int calls = 1000;
  std::vector<double> times(101);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    for (int n = 0; n < calls; ++n)
      semtune::detail::check(semtune_apply(ax.get(), 1, &output, 1, inputs.data(), 8, nullptr));
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    ax.synchronize();
  }
  std::sort(times.begin(), times.end());
  std::printf("apply from C on %s: %.2f µs\n", ax.backend().c_str(),
              times[times.size() / 2] / calls);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
