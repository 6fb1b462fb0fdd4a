// dot_many and axpy_many through the public interface.
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

// Holds 64 vectors, which start one value apart and so have every alignment.
template <class Real>
struct ListedVectors {
  std::vector<Real> host;
  Array<Real> values;
  Array<const Real*> pointers;

  ListedVectors(const Plan& plan, const std::vector<Real>& given)
      : host(given), values(plan, given), pointers(plan, 64) {
    std::vector<const Real*> starts(64);
    for (std::size_t k = 0; k < starts.size(); ++k) starts[k] = values.data() + k;
    pointers.assign(starts);
  }
};

Plan list_plan(const std::string& op, Named options = {}) {
  options.insert({{"operator", op}, {"mode", "no-tune"}});
  return tune_or_load(0, options_of(options));
}

std::vector<double> dots_of_waves(const Plan& plan) {
  std::vector<double> wave(9064);
  for (std::size_t q = 0; q < wave.size(); ++q) wave[q] = std::sin(q) * std::exp(q % 9);
  const ListedVectors<double> v(plan, wave);
  Array<double> r(plan, 18);
  Array<std::byte> workspace(plan, plan.workspace_bytes());
  const double count = 18;
  plan.apply(9000, {r, workspace}, {v.values, v.values, v.pointers, &count});
  return r.to_host();
}

}  // namespace

TEST_EVERYWHERE("One plan of dot_many or axpy_many serves every count", every_count) {
  const Plan dots = list_plan("dot_many", {{"precision", "f32"}});
  const Plan update = list_plan("axpy_many", {{"precision", "f32"}});
  constexpr std::size_t size = 2501;
  std::vector<float> whole(size + 64);
  for (std::size_t q = 0; q < whole.size(); ++q) whole[q] = static_cast<float>(q * q % 19) - 7;
  const ListedVectors<float> v(dots, whole);
  const Array<float> weight(dots, size, 0.5F);
  Array<std::byte> workspace(dots, dots.workspace_bytes());
  for (const double count : {0, 1, 2, 5, 16, 17, 33, 64}) {
    Array<double> r(dots, 65, -1.0);
    Array<float> y(dots, size, 1.0F);
    dots.apply(size, {r, workspace}, {v.values, weight, v.pointers, &count});
    update.apply(size, {y}, {v.values, v.pointers, &count});
    std::vector<double> due_r(65, -1);
    std::vector<float> due_y(size, 1);
    for (int k = 0; k < count; ++k) {
      due_r[k] = 0;
      for (std::size_t q = 0; q < size; ++q) {
        due_r[k] += 0.5 * whole[q] * whole[q + k];
        due_y[q] += whole[k] * whole[q + k];
      }
    }
    INFO(count << " vectors");
    CHECK(r.to_host() == due_r);
    CHECK((y.to_host() == due_y));
  }
}

TEST_ON_GPUS("With reproducible=on, dot_many has the CPU's bits", list_bits, "") {
  box.set("SEMTUNE_REPRODUCIBLE", "on");
  CHECK(dots_of_waves(list_plan("dot_many", {{"strategy", "list_reduce,vectors=4"}})) ==
        dots_of_waves(list_plan("dot_many", {{"backend", "cpu"}})));
}

TEST_CASE("A count of vectors must be a whole number from 0 to 64, and sizes the results") {
  const Sandbox box;
  const Plan plan = list_plan("dot_many");
  ListedVectors<double> v(plan, std::vector<double>(70, 1));
  Array<std::byte> workspace(plan, plan.workspace_bytes());
  const auto apply = [&](double count) {
    plan.apply(2, {v.values.data() + 10, workspace},
               {v.values.data() + 13, v.values, v.pointers, &count});
  };
  for (const double count : {-1.0, 65.0, 2.5, std::nan("")})
    check_fails(SEMTUNE_BAD_ARGUMENT, "a whole number from 0 to 64", [&] { apply(count); });
  CHECK_NOTHROW(apply(3));
  check_fails(SEMTUNE_BAD_ARGUMENT, "the output r overlaps x", [&] { apply(4); });
}

TEST_CASE("bench times a list at each count that it is given") {
  const Sandbox box;
  const Json rows = rows_of({"bench", "--operator", "axpy_many", "--points", "1000", "--count",
                             "1,17", "--mode", "no-tune"});
  REQUIRE(rows.size() == 2);
  CHECK(rows[1]["count"] == 17);
  CHECK(rows[1]["bytes"] == 8 * (19 * 1000 + 2 * 17));
  CHECK(run_semtune({"bench", "--count", "65"}).exit_status == 2);
}

}  // namespace semtune::test
