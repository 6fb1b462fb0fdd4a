// What semtune costs a solver that already has its device: tune_or_load at lx 8 with 13,824
// elements, and apply over a bare launch. Run it on an empty cache, and then again.
#include <spdlog/fmt/fmt.h>

#include <chrono>
#include <iostream>
#include <semtune/semtune.hpp>

#include "measure/statistics.hpp"
#include "tuner/options.hpp"
#include "tuner/stored.hpp"

namespace {

using namespace semtune::core;

template <class Work>
double microseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

// The same binary on one element, through the C++ wrapper and straight through the driver's table.
void compare_launches(const semtune::Plan& plan) {
  const Request request(8, Options().resolve({.elements = 13824}));
  Context context(request.settings);
  const Key key = request.key(context.device_info(), request.size_class(context.target()));
  const std::optional<Decision> decision =
      find_decision(request, context, key, request.settings.effort);
  if (!decision) throw std::runtime_error("the plan is in no cache");
  const auto module = context.device->load(decision->binary, request.problem.kernel_name(),
                                           decision->entry.schedule);

  semtune::Array<double> w(plan, 512);
  semtune::Array<double> x(plan, 512, 1.0);
  KernelArguments arguments{.count = 1};
  arguments.arrays.fill(x.data());
  arguments.arrays[0] = w.data();

  constexpr int launches = 200;
  const auto per_launch = [&](const auto& launch) {
    plan.synchronize();
    return microseconds_of([&] {
             for (int n = 0; n < launches; ++n) launch();
           }) /
           launches;
  };
  std::vector<double> bare;
  std::vector<double> applied;
  for (int round = 0; round < 101; ++round) {
    bare.push_back(per_launch([&] { module->run(arguments, 1, nullptr); }));
    applied.push_back(per_launch([&] { plan.apply(1, {w}, {x, x, x, x, x, x, x, x}); }));
  }
  plan.synchronize();
  std::cout << fmt::format("a bare launch {:.2f} us, apply {:.2f} us\n", median(bare),
                           median(applied));
}

}  // namespace

int main() try {
  // A solver has made its context long before. This copy of the code shares nothing with the
  // library's, so the library is still cold.
  const auto device = open_device(Options().resolve().backend);
  device->free(device->allocate(1));

  std::optional<semtune::Plan> plan;
  const double time =
      microseconds_of([&] { plan = semtune::tune_or_load(8, semtune::Options().elements(13824)); });
  if (!plan) return 1;
  std::cout << fmt::format("tune_or_load {:.2f} ms: {}\n", time / 1000, plan->json());
  compare_launches(*plan);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
