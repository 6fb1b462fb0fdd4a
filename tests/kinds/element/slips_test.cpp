// Slips in a user's function that the plain loops would repeat, and so could not reveal.
#include "jit/compiler.hpp"
#include "kinds/pointwise/findings.hpp"
#include "kinds/pointwise/own_operator.hpp"
#include "kinds/registry.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

// Checks a function with the output y, the sum s, the input x, two values c and the host scalar a.
void check_function(const std::string& arch, bool is_vector, const std::string& parameters,
                    const std::string& body) {
  const std::string source = fmt::format(
      "inline real at(const real* values, int n) {{ return values[n]; }}\n"
      "inline void pointwise({} double& s, {}) {{\n{} {}\n}}",
      is_vector ? "real& y," : "const Node& node, Output& w,", parameters,
      is_vector ? "" : "real& y = w.direct;", body);
  core::OwnOperator op("mine", source, is_vector ? SEMTUNE_VECTOR : 0);
  op.add_output(is_vector ? "y" : "w", SEMTUNE_DIRECT);
  op.add_output("s", SEMTUNE_MAX);
  op.add_input("x", SEMTUNE_PER_POINT, 1);
  op.add_input("c", SEMTUNE_UNIFORM, 2);
  op.add_input("a", SEMTUNE_HOST_SCALAR, 1);
  const auto problem = std::dynamic_pointer_cast<const core::PointwiseProblem>(
      core::make_problem(is_vector ? 0 : 2, {.own = {.op = op.finished()}}));
  const core::Target target = core::target_named(arch);
  core::require_no_findings(
      *problem,
      core::Compiler({.target = target}).compile(core::declaration_check_source(*problem, target)));
}

void check_slips_on(const std::string& arch) {
  const std::string declared = "real x, const real* c, double a";
  for (const bool is_vector : {true, false}) {
    const auto refused = [&](const std::string& words, const std::string& parameters,
                             const std::string& body) {
      INFO(body);
      check_fails(SEMTUNE_COMPILE_FAILED, words,
                  [&] { check_function(arch, is_vector, parameters, body); });
    };
    CHECK_NOTHROW(check_function(arch, is_vector, "const real& x, const real* c, real a",
                                 "if (x > 9) y = c[1] + at(c, int(a)); if (a < 0) s = c[0];"));
    refused("the parameter for x", "float x, const real* c, double a", "y = s = x * a * *c;");
    refused("reads outside c", declared, "y = s = x > 2 ? at(c, 2) : c[0] * a;");
    refused(is_vector ? "the output s alone" : "the output w at zero", declared,
            is_vector ? "y = x * a * *c;" : "s = x * a * *c;");
    if (!is_vector) {
      refused("reads outside c", declared, "y = s = x > 2 ? c[node.i - 1] : a;");
      CHECK_NOTHROW(check_function(arch, false, declared,
                                   "for (int n = 0; n <= node.i && n < 8; ++n) y += c[n] * x; "
                                   "s = node.j < 1 ? c[node.j + 1] : a;"));
      continue;
    }
    refused("the parameter for a", "real x, const real* c, const int& a", "y = s = x * a * *c;");
    refused(arch.starts_with("sm_") ? "mine(3)" : "mine:3", declared, "real t; y = s = t + x;");
    refused(arch.starts_with("sm_") ? "mine(3)" : "mine:3", declared,
            "const real t[2] = {x, a}; y = s = t[2];");
  }
}

Plan untimed_with(const Operator& op, int lx) {
  return tune_or_load(lx, Options().op(op).mode(Mode::no_tune));
}

}  // namespace

TEST_CASE("The host's compiler finds the slips in a function", "[unsanitized]") {
  const Sandbox box;
  check_slips_on(core::open_device(core::Backend::cpu)->info().target.arch);
}

TEST_CASE("The real hipRTC finds the slips in a function", "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_HIP, "built without HIP");
  const Sandbox box;
  check_slips_on("gfx90a");
}

TEST_CASE("A newer hipRTC finds the slips in a function", "[thorough]") {
  const std::string library = core::environment("SEMTUNE_TEST_HIPRTC_6");
  SKIP_UNLESS(SEMTUNE_WITH_HIP, "built without HIP");
  SKIP_UNLESS(!library.empty(), "SEMTUNE_TEST_HIPRTC_6 names no library");
  Sandbox box;
  box.set("SEMTUNE_HIPRTC_LIBRARY", library);
  check_slips_on("gfx942");
}

TEST_CASE("NVRTC finds the slips in a function", "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_CUDA, "built without CUDA");
  const Sandbox box;
  check_slips_on("sm_90");
}

TEST_CASE("Running a function finds a scaled zero, and an index that only the data gives") {
  const Sandbox box;
  const auto scaling = [](const std::string& body) {
    return Operator("mine", "inline void pointwise(real& y, double a) { " + body + " }",
                    SEMTUNE_VECTOR)
        .output("y", Terms::direct)
        .host_scalar("a");
  };
  check_fails(SEMTUNE_VERIFY_FAILED, "declare it with SEMTUNE_IN_PLACE",
              [&] { untimed_with(scaling("y *= a;"), 0); });
  check_fails(SEMTUNE_VERIFY_FAILED, "1/2 is the integer 0",
              [&] { untimed_with(scaling("y = 1 / 2 * a * a;"), 0); });
  CHECK_NOTHROW(untimed_with(scaling("if (a > 1e9) y += a;"), 0));
  CHECK_NOTHROW(untimed_with(scaling("if (a > 10) y = a; y *= a;"), 0));

  const auto on_element = [](const std::string& body) {
    return Operator("mine", "inline void pointwise(const Node& node, Output& w, const real* c) { " +
                                body + " }")
        .output("w", Terms::direct | Terms::in_place)
        .per_element("c", 2);
  };
  check_fails(SEMTUNE_VERIFY_FAILED, "the output w is 0",
              [&] { untimed_with(on_element("w.direct *= c[1];"), 2); });
  check_fails(SEMTUNE_COMPILE_FAILED, "reads outside c",
              [&] { untimed_with(on_element("w.direct = c[node.i - node.j];"), 2); });
}

}  // namespace semtune::test
