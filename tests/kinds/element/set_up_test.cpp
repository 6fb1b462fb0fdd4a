// The known answers of the operators that set a solve up, or that work their geometry out.
#include "support/element.hpp"
#include "support/kernel_bench.hpp"

namespace semtune::test {
namespace {

Plan default_plan(const std::string& op, int lx) {
  return tune_or_load(lx, Options().op(op).mode(Mode::no_tune));
}

// The element's own arrays are replaced by what `geometry` makes of its coordinates.
Element with_computed_geometry(Element e) {
  const Plan plan = default_plan("geometry", e.basis.lx());
  e.arrays.insert({{"x", e.x}, {"y", e.y}, {"z", e.z}});
  const std::vector<Values> results = e.run(plan, {});
  const Words names = json_of(plan)["outputs"];
  for (std::size_t n = 0; n < names.size(); ++n) {
    CHECK(largest(results[n] - e.arrays.at(names[n])) < 1e-14);
    e.arrays[names[n]] = results[n];
  }
  return e;
}

}  // namespace

TEST_EVERYWHERE("ax_curved, ax_affine and ax_diagonal agree with ax_helm on geometry's factors",
                on_geometry) {
  constexpr int lx = 3;
  const Plan ax = default_plan("ax_helm", lx);
  const Element curved = with_computed_geometry(Element::curved(lx));
  const Values u = std::sin(3.0 * curved.x + curved.y * curved.z);
  const Values h{1.5};
  CHECK(largest(curved.run(default_plan("ax_curved", lx), {{"u", u}, {"h", h}})[0] -
                1.5 * curved.run(ax, {{"u", u}})[0]) < 1e-13);

  const Values h1 = 2.0 + u;
  const Values diagonal = curved.run(default_plan("ax_diagonal", lx), {{"h1", h1}})[0];
  for (std::size_t q = 0; q < u.size(); ++q) {
    Values unit = curved.constant(0);
    unit[q] = 1;
    CHECK_THAT(diagonal[q], WithinRel(curved.run(ax, {{"u", unit}, {"h1", h1}})[0][q], 1e-13));
  }

  const auto [r, s, t] = core::reference_coordinates(curved.basis);
  const Element sheared =
      with_computed_geometry({curved.basis, {r + 0.3 * s, 2.0 * s - 0.2 * t, t + 0.4 * r}});
  const Words factors{"g11", "g22", "g33", "g12", "g13", "g23"};
  Values g(factors.size());
  for (std::size_t n = 0; n < g.size(); ++n)
    g[n] = sheared.arrays.at(factors[n])[0] / core::volume_weights(curved.basis)[0];
  CHECK(largest(sheared.run(default_plan("ax_affine", lx), {{"u", u}, {"g", g}, {"h", h}})[0] -
                1.5 * sheared.run(ax, {{"u", u}})[0]) < 1e-13);
}

TEST_EVERYWHERE("fdm inverts ax_helm_mass on a box, and applies each matrix the right way round",
                diagonalisation) {
  constexpr int lx = 3;
  const core::Basis basis = core::make_basis(core::PointRule::gll, lx);
  const auto [r, s, t] = core::reference_coordinates(basis);
  const std::array half_side{0.5, 2.0, 1.25};
  const Element e(basis, {half_side[0] * r, half_side[1] * s, half_side[2] * t});
  // On three nodes the generalised eigenvectors are 1, x and 3x² - 1, here of unit mass.
  const std::array eigenvalues{0.0, 3.0, 6.0};
  const Values vectors = Values{1, 1, 1, -1, 0, 1, 2, -1, 2} /
                         std::sqrt(Values{2, 2, 2, 2 / 3.0, 2 / 3.0, 2 / 3.0, 4, 4, 4});
  Values matrices(6 * lx * lx);
  Values d = e.constant(1);
  for (int a = 0, stride = 1; a < 3; ++a, stride *= lx) {
    for (int n = 0; n < lx * lx; ++n) {
      matrices[n + 2 * a * lx * lx] = vectors[n] / std::sqrt(half_side[a]);
      matrices[n / lx + n % lx * lx + (2 * a + 1) * lx * lx] = vectors[n] / std::sqrt(half_side[a]);
    }
    for (std::size_t q = 0; q < d.size(); ++q)
      d[q] += eigenvalues[q / stride % lx] / (half_side[a] * half_side[a]);
  }
  const Plan fdm = default_plan("fdm", lx);
  const Values u = std::sin(3.0 * e.x + e.y * e.z + e.y);
  const Values load = e.run(default_plan("ax_helm_mass", lx), {{"u", u}, {"h2", e.constant(1)}})[0];
  CHECK(largest(e.run(fdm, {{"r", load}, {"s", matrices}, {"d", 1.0 / d}})[0] - u) < 1e-13);

  // Each of these matrices has one entry. Together they take point (2,1,0) to (0,2,1), and then to
  // (1,0,2).
  matrices = 0;
  const std::array<std::array<int, 2>, 6> entries{{{1, 0}, {0, 2}, {0, 2}, {2, 1}, {2, 1}, {1, 0}}};
  for (int n = 0; n < 6; ++n) matrices[entries[n][0] + lx * entries[n][1] + n * lx * lx] = n + 1;
  Values due = e.constant(0);
  due[1 + 2 * 9] = 720 * u[2 + 3] * d[2 * 3 + 9];
  CHECK(largest(e.run(fdm, {{"r", u}, {"s", matrices}, {"d", d}})[0] - due) < 1e-11);
}

TEST_ON_GPUS("Every way to share out fdm's lines and planes gives the CPU's bits", fdm_strategies,
             "") {
  const Named options{{"operator", "fdm"}, {"precision", "f32"}};
  KernelBench bench(5, options);
  KernelBench cpu(5, {{"operator", "fdm"}, {"precision", "f32"}, {"backend", "cpu"}});
  const core::Verdict usual = cpu.verdict(cpu.candidate("fdm"));
  REQUIRE(usual.fault.empty());
  box.set("HIP_ON_CPU_ORDER", "shuffled");
  for (const char* strategy :
       {"fdm,eb=7,lines=2,relay=1", "fdm,eb=3,lines=3,planes=2,address=offset"})
    CHECK(bench.verdict(bench.candidate(strategy)).output_hash == usual.output_hash);
}

}  // namespace semtune::test
