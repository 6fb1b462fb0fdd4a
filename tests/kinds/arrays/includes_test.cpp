// What a user's source may include and call.
#include <cmath>

#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

Operator giving(const std::string& before, const std::string& expression) {
  return Operator("giving",
                  before + "\nvoid pointwise(real& y, real x) { y = " + expression + "; }",
                  SEMTUNE_VECTOR)
      .output("y", Terms::direct)
      .per_point("x");
}

double at_a_half(const Operator& op, Options options = {}) {
  const Plan plan = tune_or_load(0, options.op(op).mode(Mode::no_tune));
  Array<double> y(plan, 1);
  plan.apply(1, {y}, {Array<double>(plan, 1, 0.5)});
  return y.to_host()[0];
}

// The test's own compiler works it out too.
#define EVERY_FUNCTION                                                                             \
  (acosh(1 + x) + asinh(x) + atanh(x / 2) + sinh(x) + std::cosh(x) + exp2(x) + expm1(x) +          \
   log10(x) + log1p(x) + log2(x) + logb(x) + erf(x) + erfc(x) + tgamma(x) + lgamma(x) +            \
   trunc(3 * x) + round(3 * x) + rint(x) + nearbyint(x) + fmod(x, 0.375) + remainder(x, 2) +       \
   hypot(x, 1) + fdim(2, x) + nextafter(x, 9.0) + ldexp(x, 3) + scalbn(x, 2) + ilogb(x) +          \
   double(lround(x) + llround(x) + lrint(x) + llrint(x)) + std::isnan(x) + std::isinf(INFINITY) +  \
   std::isfinite(x) + std::signbit(-x) + std::abs(-x) + std::max(x, 0.25) + M_PI + M_E + M_SQRT2 + \
   double(sizeof(int64_t) + sizeof(std::uint8_t) + size_t{1}))

std::string every_function() {
  const std::string source = read_file(SOURCE_DIR "/tests/kinds/arrays/includes_test.cpp");
  const std::size_t start = source.find("#define EVERY_FUNCTION");
  return source.substr(start, source.find("\n\n", start) - start);
}

}  // namespace

TEST_EVERYWHERE("A function has the standard headers' mathematics and integers", standard_headers) {
  const double x = 0.5;
  CHECK_THAT(at_a_half(giving("#include <cmath>\n# include <stdint.h>\n" + every_function(),
                              "EVERY_FUNCTION")),
             WithinRel(EVERY_FUNCTION, 1e-14));
}

TEST_CASE("Those functions, structs and sums to nodes compile with the vendors' compilers",
          "[unsanitized]") {
  Sandbox box;
  const std::string arch = GENERATE("gfx90a", "sm_90");
  box.share_binaries();
  const std::array is_built{SEMTUNE_WITH_HIP, SEMTUNE_WITH_CUDA};
  SKIP_UNLESS(is_built.at(arch == "sm_90") != 0, "no compiler for " + arch);
  Json request = core::parse_json(R"({"lx": 3, "dim": 2, "operator": {"name": "all",
    "outputs": [{"name": "w", "terms": ["direct", "to_nodes"], "components": 2}],
    "inputs": [{"name": "u", "kind": "per_node"}, {"name": "q", "kind": "per_point", "components": 5, "layout": "interleaved"},
               {"name": "c", "kind": "constants"},
               {"name": "d", "kind": "constants", "example": [0, 0, 0, 0]}]}})");
  request["operator"]["inputs"][2]["example"] = std::vector<int>(4088);
  request["operator"]["source"] = every_function() + R"(
    struct C { double v[511]; };
    struct D { float v; };
    void pointwise(Node, Output (&w)[2], Field u, const real (&q)[5], const C& c, D d) {
      const real x = u.value;
      w[1].direct = c.v[510] * d.v * q[4] * EVERY_FUNCTION;
    })";
  write_file(box.path("all.json"), request.dump());
  const Json row = rows_of({"compile", "--arch", arch, "--requests", box.path("all.json"),
                            "--strategy", "batch,eb=9,contract=1,exact"})
                       .at(0);
  CHECK(row["registers"] > 0);
  CHECK(row["scratch_bytes"] < 1024);
}

TEST_CASE("A uniform input that the point indexes needs no scratch on AMD", "[unsanitized]") {
  Sandbox box;
  box.share_binaries();
  SKIP_UNLESS(SEMTUNE_WITH_HIP != 0, "no compiler for gfx90a");
  write_file(box.path("spacing.json"), R"({"lx": 8, "operator": {"name": "spacing",
    "source": "void pointwise(Node n, Output& w, real u, const real* dr) { w.direct = u * dr[n.i]; }",
    "outputs": [{"name": "w", "terms": ["direct"]}],
    "inputs": [{"name": "u", "kind": "per_point"}, {"name": "dr", "kind": "uniform", "values": 8}]}})");
  const Json rows = rows_of({"compile", "--arch", "gfx90a", "--requests", box.path("spacing.json"),
                             "--strategy", "kstep,exact"});
  CHECK(rows.at(0)["scratch_bytes"] == 0);
}

TEST_CASE("A source includes files as a compiler would, however they were saved") {
  const Sandbox box;
  write_file(
      box.path("first/law/main.h"),
      "\xef\xbb\xbf#pragma once\r\n#include \"beside.h\" /* a\r\n#include \"in_a_comment.h\" */\r\n"
      "#include <far.h>\r\n#include \"main.h\"\r\n#ifdef NEVER\r\n#include "
      "<absent.h>\r\n#endif\r\nreal law(real x) { return two * three * x; }");
  write_file(box.path("first/law/beside.h"),
             "#ifndef BESIDE\n#define BESIDE\nconstexpr real two = 2;\n#endif\n");
  write_file(box.path("second folder/far.h"),
             "#include \"law/beside.h\"\nconstexpr real three = 3;");
  const Options options =
      Options().include_path(box.path("first").string() + ":" + box.path("second folder").string());
  CHECK(at_a_half(giving("#include \"law/main.h\"\n  #  include<law/main.h>", "law(x)"), options) ==
        3);

  check_fails(
      SEMTUNE_BAD_ARGUMENT,
      "giving includes law.h, which is in no folder of include_path (" + box.path("first").string(),
      [&] { at_a_half(giving("#include \"law.h\"", "x"), options); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "that option is not set",
              [&] { at_a_half(giving("#include <vector>", "x")); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "names no file",
              [&] { at_a_half(giving("#include LAW", "x")); });
  check_fails(SEMTUNE_COMPILE_FAILED, "main.h includes absent.h",
              [&] { at_a_half(giving("#define NEVER\n#include \"law/main.h\"", "x"), options); });
  write_file(box.path("first/slip.h"), "\n\nreal slip = ;\n");
  check_fails(SEMTUNE_COMPILE_FAILED, "slip.h:3",
              [&] { at_a_half(giving("#include \"slip.h\"", "x"), options); });
}

TEST_CASE("Includes that nest too deep, or grow too long, are refused at once") {
  const Sandbox box;
  for (int n = 0; n < 40; ++n) {
    write_file(box.path(fmt::format("deep{}.h", n)), fmt::format("#include \"deep{}.h\"\n", n + 1));
    write_file(
        box.path(fmt::format("wide{}.h", n)),
        n < 30 ? fmt::format("#include \"wide{0}.h\"\n#include \"wide{0}.h\"\n", n + 1) : "");
  }
  const Options options = Options().include_path(box.path(""));
  check_fails(SEMTUNE_BAD_ARGUMENT, "more than 32 deep",
              [&] { at_a_half(giving("#include <deep0.h>", "x"), options); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "longer than",
              [&] { at_a_half(giving("#include <wide0.h>", "x"), options); });
}

}  // namespace semtune::test
