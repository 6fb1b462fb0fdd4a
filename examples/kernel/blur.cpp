// Tunes the kernel of blur.json, or loads its winner, and runs it. It needs a GPU.
#include <iostream>
#include <numeric>
#include <semtune/semtune_kernel.hpp>

int main(int argc, char** argv) try {
  const std::int64_t n = argc > 1 ? std::stoll(argv[1]) : 1000000;
  const semtune::KernelPlan plan = semtune::Kernel("blur.json").tune_or_load({n});

  std::vector<float> ramp(n + 2);
  std::iota(ramp.begin(), ramp.end(), 0.0F);
  const semtune::Array<float> in(plan, ramp);
  semtune::Array<float> out(plan, n);
  plan.launch({n}, {out, in});
  std::cout << "out[9] is " << out.to_host().at(9) << ", from " << plan.strategy() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
