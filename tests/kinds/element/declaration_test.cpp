// A user's function against its declaration, and the data on which it is verified.
#include "kinds/element/problem.hpp"
#include "kinds/pointwise/findings.hpp"

#include "jit/compiler.hpp"
#include "kinds/element/basis.hpp"
#include "kinds/pointwise/own_operator.hpp"
#include "support/element.hpp"

namespace semtune::test {
namespace {

std::string function_of(const std::string& parameters, const std::string& body) {
  return fmt::format("inline void pointwise(const Node&, {}) {{ {} }}", parameters, body);
}

// It declares the direct output z, the field u, and the per-point inputs a and b.
Operator mine(const std::string& parameters, const std::string& body) {
  return Operator("mine", function_of(parameters, body))
      .output("z", Terms::direct)
      .field("u")
      .per_point("a")
      .per_point("b");
}

constexpr const char* as_declared = "Output& z, Field u, real a, real b";

Plan untimed(const Operator& op, int lx = 3, Precision precision = Precision::f64) {
  return tune_or_load(lx, Options().op(op).precision(precision).mode(Mode::no_tune));
}

void check_findings_on(const std::string& arch) {
  const auto check = [&](const std::string& source, int terms) {
    core::OwnOperator op("mine", source, 0);
    op.add_output("z", terms);
    op.add_input("u", SEMTUNE_FIELD, 1);
    const core::ElementProblem problem{
        {*op.finished()}, core::Precision::f64, core::make_basis(core::PointRule::gll, 3)};
    const core::Target target = core::target_named(arch);
    core::require_no_findings(problem,
                              core::Compiler({.target = target})
                                  .compile(core::declaration_check_source(problem, target)));
  };
  const std::string helper =
      "template <class T> inline void spread(T& z, real x) { z.s = exp(x); }\n";
  const std::string rare =
      helper +
      function_of("Output& z, Field u", "z.direct = u.r; if (u.value > 1e9) spread(z, u.s);");
  check_fails(SEMTUNE_VERIFY_FAILED, "can set a flux", [&] { check(rare, SEMTUNE_DIRECT); });
  check_fails(SEMTUNE_VERIFY_FAILED, "the term `direct`", [&] { check(rare, SEMTUNE_FLUX); });
  CHECK_NOTHROW(check(helper + function_of("Output& z, Field u", "z.direct = 0; spread(z, u.s);"),
                      SEMTUNE_FLUX));
  check_fails(SEMTUNE_COMPILE_FAILED, "must be `Output& z`",
              [&] { check(function_of("Output z, Field u", "z.direct = u.r;"), SEMTUNE_DIRECT); });
}

}  // namespace

TEST_EVERYWHERE("A function that does not fit its declaration is refused in the user's terms",
                misfit) {
  check_fails(SEMTUNE_COMPILE_FAILED, "the parameter z must be `Output& z`", [] {
    untimed(mine("Output z, Field u, real a, real b", "z.direct = a * u.r + b;"));
  });
  check_fails(SEMTUNE_VERIFY_FAILED, "can set a flux (`r`, `s` or `t`) of the output z",
              [] { untimed(mine(as_declared, "z.direct = a; if (u.value > 1e6) z.t = b;")); });
  check_fails(SEMTUNE_COMPILE_FAILED,
              "has 4 parameters, not 5; the declared arrays call for "
              "pointwise(const Node& node, Output& z, Field u, real a, real b)",
              [] { untimed(mine("Output& z, Field u, real a", "z.direct = a;")); });
}

TEST_CASE("Parameters of another kind, or in another order, are refused") {
  const Sandbox box;
  const auto refused = [](const std::string& parameters, const std::string& words) {
    check_fails(SEMTUNE_COMPILE_FAILED, words, [&] { untimed(mine(parameters, "")); });
  };
  refused("Output& z, Field u, real b, real a", "the parameter b is in the place of another");
  refused("Output& z, real u, real a, real b", "parameter 3 of pointwise is `real u`");
  refused("Output& z, Field u, const real* a, real b",
          "parameter 4 of pointwise is `const real* a`");
  refused("const Output& z, Field u, real a, real b", "must be `Output& z`");
  check_fails(SEMTUNE_COMPILE_FAILED, "defines no function pointwise",
              [] { untimed(Operator("mine", "").output("z", Terms::direct).field("u")); });
}

TEST_CASE("Other names, references, templates and terms set to zero are all accepted") {
  const Sandbox box;
  CHECK_NOTHROW(untimed(mine("Output& out /* z, */, const Field& f, const real& p, double",
                             "out.r = 0; out.direct = p * f.r;")));
  CHECK_NOTHROW(untimed(Operator("mine",
                                 "template <class O, class F> inline void pointwise(const Node&, "
                                 "O&& z, F u) { z.r = u.r; }",
                                 SEMTUNE_INDEPENDENT)
                            .output("z1", Terms::flux)
                            .output("z2", Terms::flux)
                            .field("u1")
                            .field("u2")));
}

TEST_CASE("The real hipRTC finds what does not fit a declaration", "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_HIP, "built without HIP");
  const Sandbox box;
  check_findings_on("gfx90a");
}

TEST_CASE("A newer hipRTC finds what does not fit a declaration", "[thorough]") {
  const std::string library = core::environment("SEMTUNE_TEST_HIPRTC_6");
  SKIP_UNLESS(SEMTUNE_WITH_HIP, "built without HIP");
  SKIP_UNLESS(!library.empty(), "SEMTUNE_TEST_HIPRTC_6 names no library");
  Sandbox box;
  box.set("SEMTUNE_HIPRTC_LIBRARY", library);
  check_findings_on("gfx942");
}

TEST_CASE("NVRTC finds what does not fit a declaration", "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_CUDA, "built without CUDA");
  const Sandbox box;
  check_findings_on("sm_90");
}

TEST_CASE("A reference that is not finite is one error, and a range cures it") {
  const Sandbox box;
  const Operator op = mine(as_declared, "z.direct = sqrt(u.value) + log(u.value) * a;");
  check_fails(SEMTUNE_VERIFY_FAILED, "semtune_operator_set_range", [&] { untimed(op); });
  CHECK(box.messages().empty());
  const Json positive = json_of(untimed(Operator(op).range("u", 0.1, 2)));
  CHECK(json_of(untimed(Operator(op).range("u", 0.1, 3)))["entry"] != positive["entry"]);
  check_fails(SEMTUNE_BAD_ARGUMENT, "has no input 'z'", [&] { Operator(op).range("z", 0, 1); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "finite and ascending", [&] { Operator(op).range("u", 1, 0); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "finite and ascending",
              [&] { Operator(op).range("u", 0, NAN); });
}

TEST_CASE("Fields named x, y and z are a curved element's, so 1/J passes") {
  const Sandbox box;
  const Operator op =
      Operator("inverse_jacobian",
               function_of("Output& w, Field x, Field y, Field z",
                           "w.direct = 1 / (x.r * (y.s * z.t - y.t * z.s) - x.s * (y.r * z.t - y.t "
                           "* z.r) + x.t * (y.r * z.s - y.s * z.r));"))
          .output("w", Terms::direct)
          .field("x")
          .field("y")
          .field("z");
  CHECK_NOTHROW(untimed(op, GENERATE(3, 12), Precision::f32));
}

TEST_CASE("A reference is checked on a hit too, within the operator's tolerance") {
  const Sandbox box;
  const Operator op = mine(as_declared, "z.direct = a;");
  const semtune_reference slightly_off = [](int lx, const double*, const double*,
                                            double* const* outputs, const double* const* inputs,
                                            void*) {
    for (int q = 0; q < lx * lx * lx; ++q) outputs[0][q] = 1.0001 * inputs[1][q];
  };
  const Json stored = json_of(untimed(op));
  for (const char* other_caches : {"", "absent"}) {
    Options options = Options()
                          .op(Operator(op).reference(slightly_off))
                          .strategy(stored["strategy"].get<std::string>());
    if (*other_caches != '\0') options.cache_path(box.path(other_caches));
    check_fails(SEMTUNE_VERIFY_FAILED, "z is off by", [&] { tune_or_load(3, options); });
  }
  CHECK(json_of(untimed(op))["compiled"] == 0);
  CHECK_NOTHROW(untimed(Operator(op).reference(slightly_off).tolerance(1e-3)));
  check_fails(SEMTUNE_VERIFY_FAILED, "z is off by",
              [&] { untimed(Operator(op).reference(slightly_off).tolerance(1e-5)); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "above 0 and below 1", [&] { Operator(op).tolerance(1); });
}

}  // namespace semtune::test
