#include <type_traits>

#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

Plan untuned_plan(const std::string& op, int lx = 0, Options options = {}) {
  return tune_or_load(lx, options.op(op).mode(Mode::no_tune));
}

void check_refused(const std::string& words, const std::function<void()>& work) {
  check_fails(SEMTUNE_BAD_ARGUMENT, words, work);
}

template <class Value>
constexpr bool is_a_switch = requires(Options options, Value value) {
  options.reproducible(value);
} || requires(Options options, Value value) { options.element_list(value); };

}  // namespace

TEST_CASE("The wrapper refuses an array that it knows to be too short") {
  const Sandbox box;
  const Plan axpy = untuned_plan("axpy");
  Array<double> y(axpy, 4, 1.0);
  const Array<double> a(axpy, {2});
  const Array<double> x(axpy, 3, 1.0);
  const double built_in[3]{};  // NOLINT(modernize-avoid-c-arrays): the wrapper must see its size.
  check_refused(" x ", [&] { axpy.apply(4, {y}, {a, x}); });
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  check_refused(" x ", [&] { axpy.apply(4, {y}, {a, built_in}); });
  check_refused(" y ", [&] { axpy.apply(5, {y}, {a, Array<double>(axpy, 5)}); });
  axpy.apply(3, {y}, {a, x});
  CHECK(y.to_host() == std::vector<double>{3, 3, 3, 1});
}

TEST_CASE("The wrapper refuses each array of another type, by its name") {
  const Sandbox box;
  const Plan many = untuned_plan("axpy_many");
  Array<double> y(many, {1});
  Array<double> x(many, {3});
  Array<float> narrow(many, {3, 3});
  const Array<double*> list(many, {x.data()});
  const double count = 1;
  const int whole = 1;
  check_refused("input 2 holds int32, but the plan takes double for count",
                [&] { many.apply(1, {y}, {x, list, &whole}); });
  check_refused("input 1 holds float*, but the plan takes double* for v",
                [&] { many.apply(1, {y}, {x, Array<float*>(many, {narrow.data()}), &count}); });
  check_refused("input 1 holds double, but the plan takes double* for v",
                [&] { many.apply(1, {y}, {x, x, &count}); });
  Array<std::byte> bytes(many, 8);
  check_refused("output 0 holds byte, but the plan takes double for y",
                [&] { many.apply(1, {bytes}, {x, list, &count}); });
  many.apply(1, {y}, {x, list, &count});
  many.apply(1, {y}, {x, Array<void*>(many, {x.data()}), static_cast<const void*>(&count)});
  CHECK(y.to_host() == std::vector<double>{19});

  const Plan listed = untuned_plan("mass", 2, Options().element_list(true));
  Array<double> w(listed, 8);
  const Array<double> u(listed, 8);
  check_refused("input 2 holds double, but the plan takes int32 for elements",
                [&] { listed.apply(1, {w}, {u, u, u}); });
  check_refused("", [&] { listed.apply(1, {w}, {u, u, Array<std::int32_t>(listed, {1})}); });
}

TEST_CASE("The wrapper refuses an Array of another back end") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const Plan on_gpu = untuned_plan("scal");
  const Plan on_cpu = untuned_plan("scal", 0, Options().backend(Backend::cpu));
  Array<double> x(on_cpu, {1});
  check_refused("output 0 is an Array of another back end, but the plan takes hip memory for x",
                [&] { on_gpu.apply(1, {x}, {Array<double>(on_gpu, {2})}); });
}

TEST_CASE("The wrapper takes no value for a size, and no word for a switch") {
  const Sandbox box;
  const Plan scal = untuned_plan("scal");
  CHECK(Array<double>(scal, {2}).to_host() == std::vector<double>{2});
  CHECK(Array<std::int32_t>(scal, {3}).to_host() == std::vector<std::int32_t>{3});
  CHECK(Array<double>(scal, 2).to_host() == std::vector<double>{0, 0});
  CHECK_FALSE(std::is_constructible_v<Array<double>, Plan, double>);
  CHECK_FALSE(std::is_constructible_v<Array<double>, Plan, double, int>);
  CHECK(is_a_switch<bool>);
  CHECK_FALSE(is_a_switch<const char*>);
}

TEST_CASE("The wrapper passes on what id 0 means") {
  const std::vector<std::int64_t> ids{0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 9, 2, 10, 4, 11, 6};
  CHECK(Numbering(2, 2, ids, Zero::node).nodes() == 12);
  CHECK(Numbering(2, 2, ids, Zero::unshared).nodes() == 13);
  check_refused("id 0", [&] { const Numbering unstated(2, 2, ids); });
}

}  // namespace semtune::test
