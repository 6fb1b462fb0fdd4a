// The vector kernels through the public interface, on values whose sums are exact.
#include <numeric>

#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

Plan vector_plan(const std::string& op, Named options = {}) {
  options.insert({{"operator", op}, {"mode", "no-tune"}});
  return tune_or_load(0, options_of(options));
}

template <class T>
std::vector<T> pattern(std::size_t count, int period) {
  std::vector<T> values(count);
  for (std::size_t q = 0; q < count; ++q)
    values[q] = static_cast<T>(static_cast<int>(q % period) - 3);
  return values;
}

template <class Real>
double dot_of(const Plan& plan, const std::vector<Real>& values, std::size_t skipped) {
  std::vector<Real> shifted(skipped);
  shifted.insert(shifted.end(), values.begin(), values.end());
  const Array<Real> x(plan, shifted);
  Array<double> r(plan, 1, 7.0);
  Array<std::byte> workspace(plan, plan.workspace_bytes());
  plan.apply(values.size(), {r, workspace}, {x.data() + skipped, x.data() + skipped});
  return r.to_host()[0];
}

}  // namespace

TEST_EVERYWHERE("Reductions have the known sums, 0 for no values, and reuse their workspace",
                sums) {
  const Plan dot = vector_plan("dot");
  const Array<double> x(dot, {1, -2, 3});
  const Array<double> y(dot, {4, 5, 6});
  Array<double> r(dot, 1);
  Array<std::byte> workspace(dot, dot.workspace_bytes());
  const auto result = [&](const char* op, int count,
                          std::initializer_list<Argument<const void>> inputs) {
    vector_plan(op).apply(count, {r, workspace}, inputs);
    return r.to_host()[0];
  };
  CHECK(result("dot", 3, {x, y}) == 12);
  CHECK(result("dot3", 3, {x, y, x}) == 78);
  CHECK(result("norm2sq", 3, {x}) == 14);
  CHECK(result("asum", 3, {x}) == 6);
  CHECK(result("asum", 0, {static_cast<const double*>(nullptr)}) == 0);
  // In f32 the square of 4097 would be rounded.
  CHECK(dot_of<float>(vector_plan("dot", {{"precision", "f32"}}), {4097, 1}, 0) == 16785410);
}

TEST_EVERYWHERE("With reproducible=on, a sum has the CPU's bits at any alignment", one_tree) {
  // More than the fixed grid takes in one turn.
  std::vector<double> values(2200003);
  for (std::size_t q = 0; q < values.size(); ++q) values[q] = std::sin(q) * std::exp(q % 9);
  const double on_cpu = dot_of(vector_plan("dot", {{"backend", "cpu"}}), values, 0);
  CHECK_THAT(
      on_cpu,
      WithinRel(std::inner_product(values.begin(), values.end(), values.begin(), 0.0), 1e-11));
  box.set("SEMTUNE_REPRODUCIBLE", "on");
  CHECK(dot_of(vector_plan("dot"), values, 1) == on_cpu);
  CHECK(dot_of(vector_plan("dot", {{"strategy", "reduce,combine=shared,launches=2"}}), values, 0) ==
        on_cpu);
  check_fails(SEMTUNE_BAD_PIN, "reproducible=on",
              [] { vector_plan("dot", {{"strategy", "reduce,grid=2"}}); });
}

TEST_EVERYWHERE("Streaming kernels handle every tail and alignment", tails) {
  const Named single{{"precision", "f32"}};
  const Plan axpy = vector_plan("axpy", single);
  const Plan bits = vector_plan("xor");
  constexpr std::size_t size = 9000;
  const Array<float> a(axpy, 1, 2.0F);
  const Array<float> x(axpy, pattern<float>(size, 7));
  const Array<unsigned char> left(axpy, pattern<unsigned char>(size, 251));
  const Array<unsigned char> right(axpy, size, 0x5a);
  for (const std::size_t count : {0, 1, 1023, 1024, 1025, 8195}) {
    for (const std::size_t skip : {0, 1, 4}) {
      Array<float> y(axpy, size, 1.0F);
      Array<unsigned char> z(axpy, size, 1);
      axpy.apply(count, {y.data() + skip}, {a, x});
      vector_plan("xpay", single).apply(count, {y.data() + skip}, {a, x});
      vector_plan("scal", single).apply(count, {y.data() + skip}, {a});
      bits.apply(count, {z}, {left.data() + skip, right});
      std::vector<float> due(size, 1);
      std::vector<unsigned char> due_bits(size, 1);
      for (std::size_t q = 0; q < count; ++q) {
        due[q + skip] = 4 + 10 * (static_cast<float>(q % 7) - 3);
        due_bits[q] = ((q + skip) % 251 - 3) ^ 0x5aU;
      }
      CHECK((y.to_host() == due));
      CHECK((z.to_host() == due_bits));
    }
  }
}

TEST_EVERYWHERE("Clusters of every width give one result each, and pass a NaN on", clusters) {
  std::vector<double> values = pattern<double>(1001, 89);
  for (const std::size_t width : {2, 4, 8, 16, 32, 64}) {
    const Plan plan = vector_plan("cluster_sum", {{"cluster", std::to_string(width)}});
    std::vector<double> due(1000 / width + 1);
    for (std::size_t q = 0; q < values.size(); ++q) due[q / width] += values[q];
    Array<double> r(plan, due.size());
    plan.apply(values.size(), {r}, {Array<double>(plan, values)});
    CHECK(r.to_host() == due);
  }
  values = {5, -1, 7, 2, 1, NAN, 1, 1, -8, -9};
  for (const auto& [op, first, last] :
       {std::tuple("cluster_min", -1, -9), std::tuple("cluster_max", 7, -8)}) {
    const Plan plan = vector_plan(op, {{"cluster", "4"}});
    Array<double> r(plan, 3);
    plan.apply(values.size(), {r}, {Array<double>(plan, values)});
    CHECK(r.to_host()[0] == first);
    CHECK(std::isnan(r.to_host()[1]));
    CHECK(r.to_host()[2] == last);
  }
}

TEST_EVERYWHERE("Vector kernels are tuned, cached and pinned", vector_tuning) {
  box.set("SEMTUNE_STRATEGY",
          "kstep,eb=2; stream,block=512,exact; cluster,combine=shared,values=2");
  const Words command{"tune",       "--operator", "dot,axpy,cluster_max", "--effort", "quick",
                      "--elements", "1000"};
  const Json first = rows_of(command);
  CHECK(first[0]["source"] == "tuned");
  CHECK(first[0]["lx"] == 0);
  CHECK(first[1]["strategy"] == "stream,block=512,exact");
  CHECK_THAT(first[2]["strategy"].get<std::string>(), CONTAINS("values=2,combine=shared"));
  for (const Json& row : rows_of(command)) CHECK(row["compiled"] == 0);
  check_fails(SEMTUNE_CACHE_MISS, "cluster is 16, not 8", [] {
    vector_plan("cluster_max",
                {{"cluster", "8"}, {"mode", "load-only"}, {"effort", "quick"}, {"elements", "1"}});
  });
}

TEST_CASE("Bad requests for vector kernels say why") {
  const Sandbox box;
  check_fails(SEMTUNE_BAD_ARGUMENT, "must be 0 for the vector kernel dot",
              [] { tune_or_load(8, Options().op("dot")); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "2, 4, 8, 16, 32, 64", [] { Options().cluster(3); });
  check_fails(SEMTUNE_BAD_PIN, "a power of two", [] { Options().strategy("reduce,block=100"); });
  check_fails(SEMTUNE_BAD_PIN, "another kind of operator",
              [] { vector_plan("dot", {{"strategy", "dot:stream"}}); });
}

}  // namespace semtune::test
