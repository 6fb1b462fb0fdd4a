// The slips in a call's arrays and lists, through the C interface.
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

constexpr std::size_t unknown = SEMTUNE_UNKNOWN_SIZE;

// Applies mass at lx 2, with u for B too. A GPU's report comes with the wait.
void apply_mass(const Plan& plan, Array<double>& w, std::size_t w_bytes, const Array<double>& u,
                const std::vector<std::int32_t>& numbers) {
  const Array<std::int32_t> list(plan, numbers);
  void* const output = w.data();
  const std::array<const void*, 3> inputs{u.data(), u.data(), list.data()};
  const std::array input_bytes{unknown, unknown, unknown};
  detail::check(semtune_apply_sized(plan.get(), std::ssize(numbers), &output, &w_bytes, 1,
                                    inputs.data(), input_bytes.data(), 3, nullptr));
  plan.synchronize();
}

Plan listed_mass(const std::string& pin = "") {
  return tune_or_load(2, Options().op("mass").element_list(true).mode(Mode::no_tune).strategy(pin));
}

}  // namespace

TEST_EVERYWHERE("A bad list of elements is refused, and writes nothing outside its arrays",
                bad_lists) {
  const bool is_cpu = core::environment("SEMTUNE_BACKEND") == "cpu";
  const Plan plan = listed_mass(is_cpu ? "" : GENERATE("kstep,eb=3,exact", "1d,exact"));
  const Array<double> u(plan, 40, 3.0);
  Array<double> w(plan, 40);
  const auto refused = [&](std::size_t elements, const std::vector<std::int32_t>& list,
                           const std::string& words) {
    check_fails(SEMTUNE_BAD_ARGUMENT, words, [&] {
      apply_mass(plan, w, elements == unknown ? unknown : 64 * elements, u, list);
    });
  };
  refused(4, {1, 2, 3, 4}, "has 4, which lies outside the arrays; elements count from 0");
  CHECK(w.to_host()[32] == 0);
  refused(4, {0, -1}, "has -1, which lies outside");
  refused(unknown, {1, 5}, "has 5, which lies outside");
  refused(4, {2, 0, 2}, "has 2 more than once");
  refused(unknown, {0, 1, 2, 3, 4, 5}, "the array w holds only 5");
  // What earlier lists have left behind is no repeat.
  for (const std::vector<std::int32_t>& list : {std::vector{0, 2, 4}, {4, 0, 2}, {2, 4}})
    apply_mass(plan, w, unknown, u, list);
  CHECK(w.to_host()[32] == 9);
}

TEST_CASE("A GPU's report reaches the next call, a copy by another plan, or else the log") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const Plan other = tune_or_load(0, Options().op("scal").mode(Mode::no_tune));
  const Array<double> u(other, 16, 3.0);
  Array<double> w(other, 16);
  const Array<std::int32_t> twice(other, 2, 1);
  {
    const Plan plan = listed_mass("1d,exact");
    const auto apply = [&] { plan.apply(2, {w}, {u, u, twice}); };
    apply();
    check_fails(SEMTUNE_BAD_ARGUMENT, "in an earlier apply of mass", apply);
    apply();
    check_fails(SEMTUNE_BAD_ARGUMENT, "more than once", [&] { static_cast<void>(w.to_host()); });
    CHECK_NOTHROW(w.to_host());
    apply();
    check_fails(SEMTUNE_BAD_ARGUMENT, "more than once", [] { Device().synchronize(); });
    apply();
  }
  REQUIRE(box.messages().size() == 1);
  CHECK_THAT(box.messages().front(), CONTAINS("more than once"));
}

TEST_CASE("An array that is too short is refused by its name") {
  const Sandbox box;
  const Plan plan = tune_or_load(2, Options().op("mass").lxd(3).mode(Mode::no_tune));
  std::vector<double> values(8 + 27);
  void* const w = values.data();
  const std::array<const void*, 2> inputs{&values[8], &values[8]};
  const auto apply = [&](std::size_t b_values) {
    const std::array input_bytes{unknown, sizeof(double) * b_values};
    detail::check(semtune_apply_sized(plan.get(), 1, &w, &unknown, 1, inputs.data(),
                                      input_bytes.data(), 2, nullptr));
  };
  check_fails(SEMTUNE_BAD_ARGUMENT, "the array B has 8 values, but needs 27", [&] { apply(8); });
  CHECK_NOTHROW(apply(27));
  CHECK(semtune_copy_to_host(plan.get(), w, Array<double>(plan, 2).data(), 24) ==
        SEMTUNE_BAD_ARGUMENT);
}

TEST_EVERYWHERE("axpy_many may have its output in its list, but not a part of it", listed_output) {
  const Plan plan = tune_or_load(0, Options().op("axpy_many").mode(Mode::no_tune));
  Array<double> y(plan, 11, 1.0);
  const Array<double> v(plan, 10, 1.0);
  const double count = 2;
  const auto apply_with = [&](const double* second) {
    const Array<const double*> list(plan, std::vector<const double*>{v.data(), second});
    plan.apply(10, {y}, {Array<double>(plan, 2, 1.0), list, &count});
    plan.synchronize();
  };
  apply_with(y.data());
  CHECK(y.to_host()[9] == 3);
  check_fails(SEMTUNE_BAD_ARGUMENT, "vector 1 of the list overlaps",
              [&] { apply_with(y.data() + 1); });
}

}  // namespace semtune::test
