// dot and asum in f64 against cuBLAS: microseconds a call, with the result left on the device. The
// arrays are either the same each time, as in a Krylov loop, or taken in turn from 1 GiB.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <spdlog/fmt/fmt.h>

#include <cmath>
#include <iostream>
#include <semtune/semtune.hpp>

#include "measure/stopwatch.hpp"

namespace {

template <class Status>
void check(Status status) {
  if (status != Status{})
    throw std::runtime_error(
        fmt::format("CUDA or cuBLAS gave status {}", static_cast<int>(status)));
}

// Each candidate's microseconds a call.
std::vector<double> race(const std::function<void(std::size_t)>& call) {
  std::array<cudaEvent_t, 2> events{};
  for (cudaEvent_t& event : events) check(cudaEventCreate(&event));
  const auto stopwatch = [&](const std::vector<std::size_t>& order, int calls) {
    std::vector<double> times;
    for (const std::size_t candidate : order) {
      call(candidate);
      check(cudaEventRecord(events[0], nullptr));
      for (int n = 0; n < calls; ++n) call(candidate);
      check(cudaEventRecord(events[1], nullptr));
      check(cudaEventSynchronize(events[1]));
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, events[0], events[1]));
      times.push_back(1000.0 * milliseconds / calls);
    }
    return times;
  };
  std::vector<double> times = semtune::core::time_together(stopwatch, {0, 1}, 50, 21);
  for (cudaEvent_t event : events) check(cudaEventDestroy(event));
  return times;
}

void compare(cublasHandle_t blas, const std::string& op, int n, const std::vector<double>& values) {
  const semtune::Plan plan = semtune::tune_or_load(
      0, semtune::Options().op(op).backend(semtune::Backend::cuda).elements(n));
  const semtune::Array<double> pool(plan, values);
  semtune::Array<double> results(plan, 2);
  for (const std::size_t places : {values.size() / n / 2, std::size_t{1}}) {
    std::size_t turn = 0;
    const std::vector<double> times = race([&](std::size_t candidate) {
      const double* const x = pool.data() + ++turn % places * 2 * n;
      if (candidate == 1) {
        check(op == "dot" ? cublasDdot(blas, n, x, 1, x + n, 1, results.data() + 1)
                          : cublasDasum(blas, n, x, 1, results.data() + 1));
      } else if (op == "dot") {
        plan.apply(n, {results}, {x, x + n});
      } else {
        plan.apply(n, {results}, {x});
      }
    });
    std::cout << fmt::format("{:4} n {:8} {:7} semtune {:6.2f} us, cuBLAS {:6.2f} us  {}\n", op, n,
                             places == 1 ? "same" : "in turn", times[0], times[1], plan.strategy());
  }
  const std::vector<double> both = results.to_host();
  if (std::abs(both[0] - both[1]) > 1e-13 * n) throw std::runtime_error("the results differ");
}

}  // namespace

int main() try {
  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas));
  check(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  std::vector<double> values(1U << 27U);
  for (std::size_t q = 0; q < values.size(); ++q)
    values[q] = static_cast<double>(q * 2654435761U % 1000003) / 1e6 - 0.5;
  for (const char* op : {"dot", "asum"}) {
    for (const int n : {1 << 16, 1 << 20, 1 << 24}) compare(blas, op, n, values);
  }
  check(cublasDestroy(blas));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
