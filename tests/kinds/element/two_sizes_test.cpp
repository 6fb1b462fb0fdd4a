// The known answers of operators between two sizes, on curved elements.
#include "support/element.hpp"
#include "support/kernel_bench.hpp"

namespace semtune::test {
namespace {

constexpr int nodes = 4;
constexpr int points = 6;

// A GPU runs the family that a tuning would choose, and not its default.
Plan plan_between(const std::string& op, Options options = {}, int lx = nodes, int lxd = points) {
  if (core::environment("SEMTUNE_BACKEND") != "cpu")
    options.strategy(op.starts_with("advect") ? "convect,evenodd=1" : "pencil,evenodd=1");
  return tune_or_load(lx, options.op(op).lxd(lxd).mode(Mode::no_tune));
}

Values cubic_on(const Element& e) {
  const auto [r, s, t] = core::reference_coordinates(e.basis);
  return r * r * r * s - 2.0 * t * t * t * r + s * s * t + 1.0;
}

}  // namespace

TEST_EVERYWHERE("interpolate is exact for polynomials, and its transpose is its adjoint",
                interpolation) {
  const Element coarse = Element::curved(nodes);
  const Element fine = Element::curved(points, core::PointRule::gauss);
  const Values up = coarse.run(plan_between("interpolate"), {{"u", cubic_on(coarse)}})[0];
  CHECK(largest(up - cubic_on(fine)) < 1e-14);
  const Values v = std::sin(7.0 * fine.x + fine.y * fine.z);
  const Values down = fine.run(plan_between("interpolate_transposed"), {{"v", v}})[0];
  CHECK_THAT(dot(down, cubic_on(coarse)), WithinRel(dot(v, up), 1e-13));

  const Element seven = Element::curved(7);
  const Plan coarsen = plan_between("interpolate", Options().quadrature(Basis::gll), 7, nodes);
  CHECK(largest(seven.run(coarsen, {{"u", cubic_on(seven)}})[0] - cubic_on(coarse)) < 1e-14);
}

TEST_EVERYWHERE(
    "With lxd, mass gives the volume, and ax_helm the energy and nothing for a constant",
    integrals) {
  const Element coarse = Element::curved(nodes);
  const Element fine = Element::curved(points, core::PointRule::gauss);
  CHECK_THAT(fine.run(plan_between("mass"), {{"u", coarse.constant(1)}})[0].sum(),
             WithinRel(fine.volume(), 1e-13));
  const Plan ax = plan_between("ax_helm");
  CHECK_THAT(dot(coarse.x, fine.run(ax, {{"u", coarse.x}})[0]), WithinRel(fine.volume(), 1e-13));
  CHECK(largest(fine.run(ax, {{"u", coarse.constant(1)}})[0]) < 1e-13);
  const Values b =
      coarse.run(plan_between("geometry"), {{"x", coarse.x}, {"y", coarse.y}, {"z", coarse.z}})[10];
  CHECK(largest(b - fine.arrays.at("B")) < 1e-14);
}

TEST_EVERYWHERE("Advection subtracts the known integrals from what its outputs hold", advection) {
  const Element coarse = Element::curved(nodes);
  const Element fine = Element::curved(points, core::PointRule::gauss);
  const Values& b = fine.arrays.at("B");
  const Plan scalar = plan_between("advect_scalar");
  core::Geometry given{{"vx", coarse.z},
                       {"vy", cubic_on(coarse)},
                       {"vz", coarse.y},
                       {"s", coarse.y},
                       {"fs", coarse.constant(0)}};
  CHECK_THAT(fine.run(scalar, given)[0].sum(), WithinRel(-dot(b, cubic_on(fine)), 1e-13));
  given["s"] = given["fs"] = coarse.constant(3);
  CHECK(largest(fine.run(scalar, given)[0] - 3.0) < 1e-13);

  // Along this velocity, z changes at the rate y, and y at the rate of the cubic.
  given.insert(
      {{"fx", coarse.constant(0)}, {"fy", coarse.constant(0)}, {"fz", coarse.constant(1)}});
  const std::vector<Values> f = fine.run(plan_between("advect"), given);
  CHECK_THAT(dot(coarse.y, f[0]), WithinRel(-dot(b, fine.y * fine.y), 1e-13));
  CHECK_THAT(f[2].sum(), WithinRel(nodes * nodes * nodes - dot(b, cubic_on(fine)), 1e-13));
}

TEST_EVERYWHERE("On a parallelepiped, advection with nine constants is that with their arrays",
                affine_advection) {
  const auto sheared = [](int lx, core::PointRule rule) {
    const core::Basis basis = core::make_basis(rule, lx);
    const auto [r, s, t] = core::reference_coordinates(basis);
    return Element{basis, {r + 0.3 * s, 2.0 * s - 0.2 * t, t + 0.4 * r}};
  };
  const Element coarse = sheared(nodes, core::PointRule::gll);
  const Element fine = sheared(points, core::PointRule::gauss);
  core::Geometry given{
      {"vx", coarse.z}, {"vy", cubic_on(coarse)}, {"vz", coarse.y}, {"m", Values(9)}};
  for (const char* name : {"s", "fs", "fx", "fy", "fz"}) given[name] = coarse.x * coarse.y;
  for (int n = 0; n < 9; ++n)
    given["m"][n] = fine.arrays.at(fmt::format("d{}d{}", "rst"[n % 3], "xyz"[n / 3]))[0];
  for (const std::string name : {"advect", "advect_scalar"}) {
    CHECK(largest(fine.run(plan_between(name + "_affine"), given).back() -
                  fine.run(plan_between(name), given).back()) < 1e-13);
  }
}

TEST_EVERYWHERE("On two sizes, every strategy of the common order has the CPU's bits", same_bits) {
  // It has a field that is not an output's, an output of each sort, and a sum.
  Operator op("mixed", R"(
    inline void pointwise(const Node& node, Output& a, double& s, Output& b, Output& c, Field u, Field v, real k) {
      a.r = k * u.s;
      a.t = v.value;
      b.direct = node.w3 * v.r;
      c.direct = u.t * k;
      s = u.value * v.t;
    })");
  op.output("a", Terms::flux | Terms::in_place)
      .output("s", Terms::sum)
      .output("b", Terms::direct)
      .output("c", Terms::direct | Terms::in_place)
      .field("u")
      .field("v")
      .per_point("k");
  const auto [lx, lxd, precision] = GENERATE(std::tuple(3, "4", "f64"), std::tuple(2, "5", "f32"));
  KernelBench bench(lx, {{"lxd", lxd}, {"precision", precision}}, &op);
  KernelBench cpu(lx, {{"lxd", lxd}, {"precision", precision}, {"backend", "cpu"}}, &op);
  const core::Verdict usual = cpu.verdict(cpu.candidate("simd"));
  REQUIRE(usual.fault.empty());
  for (const std::string& strategy : bench.context.target().is_gpu()
                                         ? Words{"kstep,eb=5", "pencil,eb=7,ahead=1"}
                                         : Words{"simd,width=2,prefetch=1"}) {
    const core::Verdict verdict = bench.verdict(bench.candidate(strategy));
    INFO(strategy << ": " << verdict.fault);
    CHECK(verdict.output_hash == usual.output_hash);
  }
}

TEST_EVERYWHERE("With fewer points than nodes, every family moves the values", fewer_points) {
  KernelBench bench(5, {{"operator", "mass"}, {"lxd", "3"}, {"precision", "f32"}});
  for (const std::string& strategy : bench.context.target().is_gpu()
                                         ? Words{"kstep,eb=5", "pencil,eb=7,ahead=1"}
                                         : Words{"simd,width=2,prefetch=1"})
    CHECK(bench.verdict(bench.candidate(strategy)).fault.empty());
}

TEST_CASE("Large elements go through kstep's buffer in slabs, and convect may stash its speeds") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_ORDER", "shuffled");
  KernelBench large(11, {{"operator", "mass"}, {"lxd", "14"}});
  CHECK(large.verdict(large.candidate("kstep,eb=2")).fault.empty());
  KernelBench small(3, {{"operator", "advect"}, {"lxd", "5"}, {"precision", "f32"}});
  CHECK(small.verdict(small.candidate("convect,eb=3,stash=2,ahead=2,pace=1,relay=1,handover=2"))
            .fault.empty());
}

TEST_CASE("The operators that lose most digits still verify at the extreme pairs", "[thorough]") {
  const Sandbox box;
  const auto [operators, lx, lxd] =
      GENERATE(std::tuple("geometry,dudxyz", "23", "24"), std::tuple("geometry,dudxyz", "2", "24"),
               std::tuple("mass,interpolate", "24", "2"));
  CHECK(rows_of({"verify", "--operator", operators, "--lx", lx, "--lxd", lxd, "--strategy",
                 "simd,evenodd=1,exact"})
            .size() == 2);
}

TEST_CASE("Every pair of sizes has a strategy on every back end, within 64 KiB on AMD") {
  const Sandbox box;
  for (int lx = 2; lx <= 24; ++lx) {
    const auto check = [&](const std::string& op, int lxd) {
      const auto problem = core::make_problem(lx, {.op = op, .lxd = lxd});
      for (const core::Target& target :
           {core::target_named("gfx90a"), core::target_named("x86-64")})
        CHECK(core::Space(*problem, target)
                  .schedule(problem->default_strategy(target))
                  .shared_bytes <= 65536);
    };
    for (int lxd = 2; lxd < lx; ++lxd) check("mass", lxd);
    for (int lxd = lx; lxd <= 24; ++lxd) check(lxd % 2 == 0 ? "ax_stress" : "advect_scalar", lxd);
    check("fdm", 0);
  }
}

TEST_CASE("A caller's own matrix takes the place of the interpolation, and is part of the key") {
  Sandbox box;
  // It takes the first node twice, and then three times the second.
  const Options own =
      Options().interpolation(2, 3, {1, 1, 0, 0, 0, 3}).record(box.path("requests"));
  const Plan plan = plan_between("interpolate", own, 2, 3);
  const Values v = Element::curved(2).run(plan, {{"u", Values{1, 2, 3, 4, 5, 6, 7, 8}}})[0];
  CHECK(largest(v[std::slice(0, 4, 1)] - Values{1, 1, 6, 1}) == 0);
  CHECK(v[26] == 27 * 8);
  CHECK(json_of(plan)["entry"] != json_of(plan_between("interpolate", {}, 2, 3))["entry"]);
  CHECK(rows_of({"tune", "--requests", box.path("requests"), "--mode", "no-tune"})[0]["entry"] ==
        json_of(plan)["entry"]);
  CHECK(json_of(import_plan(plan.exported(), own))["lxd"] == 3);
  check_fails(SEMTUNE_BAD_ARGUMENT, "does not suit", [&] { import_plan(plan.exported()); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "goes from 2 to 3 points",
              [&] { plan_between("mass", own, 2, 4); });
  check_fails(SEMTUNE_BAD_PIN, "symmetric interpolation",
              [&] { plan_between("mass", Options(own).strategy("simd,evenodd=1"), 2, 3); });
}

TEST_CASE("Bad requests for two sizes say why") {
  const Sandbox box;
  check_fails(SEMTUNE_BAD_ARGUMENT, "from 2 to 24", [] { Options().lxd(25); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "not finite",
              [] { Options().interpolation(2, 2, {1, 0, NAN, 1}); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "cannot take lxd", [] { plan_between("ax_diagonal"); });
  BasisData basis = basis_data(Basis::gll, nodes);
  basis.nodes[1] = basis.nodes[2];
  check_fails(SEMTUNE_BAD_ARGUMENT, "twice", [&] { plan_between("mass", Options().basis(basis)); });
  basis.nodes.clear();
  check_fails(SEMTUNE_BAD_ARGUMENT, "needs the nodes",
              [&] { plan_between("mass", Options().basis(basis)); });
  check_fails(SEMTUNE_BAD_PIN, "1d does not apply: it does not serve operators with lxd", [] {
    (void)core::Space(*core::make_problem(8, {.lxd = 9}), core::target_named("gfx90a"))
        .schedule(core::make_strategy("1d"));
  });
}

}  // namespace semtune::test
