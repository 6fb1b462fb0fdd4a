// ax_helm on the CPU: the tuned kernel against plain loops with a fixed lx, on the same threads.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <iostream>
#include <semtune/semtune.hpp>

#include "kinds/element/geometry.hpp"
#include "measure/stopwatch.hpp"

namespace {

using Inputs = std::array<const double*, 8>;

template <int N>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): plain loops are the point.
void plain_ax_helm(int elements, const double* __restrict d, double* __restrict out, Inputs in) {
  constexpr std::ptrdiff_t points = std::ptrdiff_t{N} * N * N;
#pragma omp parallel for
  for (int e = 0; e < elements; ++e) {
    const double* __restrict u = in[0] + e * points;
    std::array<double, points> wr;
    std::array<double, points> ws;
    std::array<double, points> wt;
    for (int k = 0; k < N; ++k) {
      for (int j = 0; j < N; ++j) {
        for (int i = 0; i < N; ++i) {
          double r = 0;
          double s = 0;
          double t = 0;
          for (int l = 0; l < N; ++l) {
            r += d[i + N * l] * u[l + N * (j + N * k)];
            s += d[j + N * l] * u[i + N * (l + N * k)];
            t += d[k + N * l] * u[i + N * (j + N * l)];
          }
          const int q = i + N * (j + N * k);
          const auto g = [&](int n) { return in[n][e * points + q]; };
          wr[q] = g(1) * (g(2) * r + g(5) * s + g(6) * t);
          ws[q] = g(1) * (g(5) * r + g(3) * s + g(7) * t);
          wt[q] = g(1) * (g(6) * r + g(7) * s + g(4) * t);
        }
      }
    }
    for (int k = 0; k < N; ++k) {
      for (int j = 0; j < N; ++j) {
        for (int i = 0; i < N; ++i) {
          double sum = 0;
          for (int l = 0; l < N; ++l) {
            sum += d[l + N * i] * wr[l + N * (j + N * k)] + d[l + N * j] * ws[i + N * (l + N * k)] +
                   d[l + N * k] * wt[i + N * (j + N * l)];
          }
          out[e * points + i + N * (j + N * k)] = sum;
        }
      }
    }
  }
}

template <int N>
void compare() {
  const int elements = (1 << 22) / (N * N * N);
  const std::size_t points = std::size_t{N} * N * N * elements;
  const auto plan = semtune::tune_or_load(N, semtune::Options().backend(semtune::Backend::cpu));
  const std::vector<double> d = semtune::basis_data(semtune::Basis::gll, N).derivative;

  semtune::core::Random random(1);
  std::array<std::vector<double>, 8> arrays;
  Inputs in{};
  for (std::size_t n = 0; n < in.size(); ++n) {
    arrays[n].resize(points);
    std::ranges::generate(arrays[n], [&] { return random.between(-1, 1); });
    in[n] = arrays[n].data();
  }
  std::vector<double> plain(points);
  std::vector<double> tuned(points);

  const auto stopwatch = [&](const std::vector<std::size_t>& order, int /*launches*/) {
    std::vector<double> times;
    for (const std::size_t candidate : order) {
      const auto start = std::chrono::steady_clock::now();
      if (candidate == 0) {
        plain_ax_helm<N>(elements, d.data(), plain.data(), in);
      } else {
        plan.apply(elements, {tuned.data()},
                   {in[0], in[1], in[2], in[3], in[4], in[5], in[6], in[7]});
      }
      times.push_back(
          std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
              .count());
    }
    return times;
  };
  const std::vector<double> times = semtune::core::time_together(stopwatch, {0, 1}, 1, 31);
  const auto close = [](double a, double b) { return std::abs(a - b) < 1e-9; };
  if (!std::ranges::equal(plain, tuned, close)) throw std::runtime_error("the results differ");
  std::cout << fmt::format("lx {:2}: plain loops {:.0f} us, {} {:.0f} us: {:.2f} times as fast\n",
                           N, times[0], plan.strategy(), times[1], times[0] / times[1]);
}

}  // namespace

int main() try {
  compare<6>();
  compare<8>();
  compare<10>();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
