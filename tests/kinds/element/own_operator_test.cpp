#include "kinds/pointwise/own_operator.hpp"

#include "jit/compiler.hpp"
#include "kinds/element/basis.hpp"
#include "kinds/element/problem.hpp"
#include "kinds/pointwise/plain_kernel.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

// It has every kind of array, and helpers whose names the families use too.
constexpr const char* everything = R"(
inline real total(real a, real b) { return a + b; }
constexpr int row = 2;
inline void pointwise(const Node& node, Output& a, Output& b, Field u, real c, const real* corner,
                      const real* table) {
  a.direct = total(c * u.value, corner[row]);
  a.r = node.w3 * u.s;
  a.t = table[39] * fmax(u.r, -100.0f);
  b.direct = node.i + 10 * node.j + 100 * node.k + sqrt(c) * table[0] + node.r;
})";

Operator with_everything() {
  Operator op("Everything", everything);
  op.output("a", Terms::flux_and_direct)
      .output("b", Terms::direct)
      .field("u")
      .per_point("c")
      .per_element("corner", 3)
      .uniform("table", 40);
  return op;
}

Operator doubling(const std::string& body = "w.direct = 2 * x;") {
  Operator op("doubling",
              "inline void pointwise(const Node&, Output& w, real x) {\n" + body + "\n}");
  op.output("w", Terms::direct).per_point("x");
  return op;
}

Plan plan_for(const Operator& op, Mode mode = Mode::no_tune) {
  return tune_or_load(4, Options().op(op).mode(mode).effort(Effort::quick).elements(1));
}

}  // namespace

TEST_EVERYWHERE("A user's operator is tuned with every family, and applied", own_operator) {
  const Plan plan = plan_for(with_everything(), Mode::automatic);
  const Json entry = core::parse_json(read_file(json_of(plan)["entry"].get<std::string>()));
  CHECK(entry["candidates"].size() >= 4);
  for (const Json& candidate : entry["candidates"]) CHECK(candidate["samples"] > 0);

  Array<double> a(plan, 128);
  Array<double> b(plan, 128);
  const Array<double> fours(plan, 128, 4.0);
  plan.apply(2, {a, b}, {fours, fours, Array<double>(plan, {0, 0, 1, 0, 0, 2}), fours});
  CHECK_THAT(a.to_host()[5], WithinAbs(17, 1e-12));
  CHECK_THAT(a.to_host()[69], WithinAbs(18, 1e-12));
  CHECK(b.to_host()[3 + 4 * 2 + 16] == 3 + 20 + 100 + 8 + 1);
}

TEST_EVERYWHERE("With no field, each point of a flat block gets its own element's values",
                own_flat) {
  if (core::environment("SEMTUNE_BACKEND") != "cpu")
    box.set("SEMTUNE_STRATEGY", "flat,chunk=96,exact");
  Operator op("shift",
              "inline void pointwise(const Node& node, Output& w, const real* by) {"
              "  w.direct = by[1] + node.k; }");
  const Plan plan = plan_for(op.output("w", Terms::direct).per_element("by", 2));
  Array<double> w(plan, 128);
  plan.apply(2, {w}, {Array<double>(plan, {0, 10, 0, 20})});
  const std::vector<double> found = w.to_host();
  for (int q = 0; q < 128; ++q) {
    const int due = 10 + q / 64 * 10 + q / 16 % 4;
    CHECK(found[q] == due);
  }
}

TEST_EVERYWHERE("A compile error has the user's own line number", own_error) {
  try {
    plan_for(doubling("\n\nw.direct = misspelt;"));
    FAIL("it compiled");
  } catch (const Error& error) {
    CHECK(error.status() == SEMTUNE_COMPILE_FAILED);
    CHECK_THAT(error.what(),
               CONTAINS("misspelt") && (CONTAINS("doubling:4:") || CONTAINS("doubling(4)")));
  }
}

TEST_CASE("The real compilers take every documented function, with mixed arguments too",
          "[unsanitized]") {
  const Sandbox box;
  core::OwnOperator op("functions", R"(
    inline real helper(real x) { return fabs(x) + floor(x) + ceil(x) + sqrt(2) * sqrt(x) + cbrt(x); }
    inline void pointwise(const Node&, Output& w, real x) {
      w.direct = helper(x) + exp(x) + log(x) + sin(x) + cos(x) + tan(x) + tanh(x) + asin(x) + acos(x) +
                 atan(x) + fmin(x, 1) + fmax(x, 1.0f) + pow(x, 2.5) + atan2(x, x) + copysign(1, x) +
                 fma(x, 2, x) + dot(x, x, x, 1, 2, 3);
    })",
                       0);
  op.add_output("w", SEMTUNE_DIRECT);
  op.add_input("x", SEMTUNE_PER_POINT, 1);
  const core::ElementProblem problem{{*op.finished()},
                                     GENERATE(core::Precision::f64, core::Precision::f32),
                                     core::make_basis(core::PointRule::gll, 2)};
  Words targets{"x86-64"};
  if (SEMTUNE_WITH_HIP != 0) targets.emplace_back("gfx90a");
  if (SEMTUNE_WITH_CUDA != 0) targets.emplace_back("sm_90");
  for (const std::string& name : targets) {
    const core::Target target = core::target_named(name);
    CHECK_NOTHROW(core::Compiler({.target = target}).compile(core::plain_source(problem, target)));
  }
}

TEST_CASE("A user's source is in the key, however it was saved, and can be pinned") {
  Sandbox box;
  const std::string source =
      "inline void pointwise(const Node&, Output& w, real x) {\r\nw.direct = 2 * x;\r\n}";
  const Json first = json_of(plan_for(doubling()));
  const Json saved = json_of(plan_for(
      Operator("doubling", "\xef\xbb\xbf" + source).output("w", Terms::direct).per_point("x")));
  CHECK(saved["entry"] == first["entry"]);
  CHECK(saved["compiled"] == 0);
  CHECK(json_of(plan_for(doubling("w.direct = 3 * x;")))["entry"] != first["entry"]);
  box.set("SEMTUNE_STRATEGY", "doubling/4:simd,width=2,exact");
  CHECK(plan_for(doubling()).strategy() == "simd,width=2,exact");
}

TEST_CASE("A reference that disagrees fails verification") {
  const Sandbox box;
  const semtune_reference scaling = [](int lx, const double*, const double*, double* const* outputs,
                                       const double* const* inputs, void* factor) {
    for (int q = 0; q < lx * lx * lx; ++q)
      outputs[0][q] = *static_cast<double*>(factor) * inputs[0][q];
  };
  double factor = 2.001;
  check_fails(SEMTUNE_VERIFY_FAILED, "w is off by",
              [&] { plan_for(doubling().reference(scaling, &factor)); });
  factor = 2;
  CHECK(json_of(plan_for(doubling().reference(scaling, &factor)))["operator"] == "doubling");
}

TEST_CASE("A bad declaration says why") {
  const auto refused = [](const std::string& words, const std::function<void()>& work) {
    check_fails(SEMTUNE_BAD_ARGUMENT, words, work);
  };
  refused("is not a name", [] { Operator("../x", ""); });
  refused("longer than", [] { Operator("x", std::string(1 << 21, ' ')); });
  refused("flags is 8", [] { Operator("x", "", 8); });
  refused("must come before", [] { doubling().field("u"); });
  refused("values is 0", [] { doubling().uniform("k", 0); });
  refused("at least one output", [] { Options().op(Operator("x", "").field("u")); });
  refused("as many fields as outputs", [] {
    Options().op(Operator("x", "", SEMTUNE_INDEPENDENT).output("w", Terms::flux).per_point("c"));
  });
  refused("at most 32 arrays", [] {
    Operator op = doubling();
    for (int n = 0; n < 31; ++n) op.per_point("c");
  });
}

}  // namespace semtune::test
