#include "kinds/element/basis.hpp"
#include "support/element.hpp"

namespace semtune::test {
namespace {

Plan untimed(int lx, Named options = {}) {
  options["mode"] = "no-tune";
  return tune_or_load(lx, options_of(options));
}

}  // namespace

TEST_EVERYWHERE("ax_helm has the known answers on a curved element", known_answers) {
  const auto check = [](int lx, const std::array<double, 5>& known) {
    const Element e = Element::curved(lx);
    const Values u = std::sin(e.x + 2.0 * e.y + 3.0 * e.z);
    CHECK_THAT(e.volume(), WithinRel(7.8266666666667, 1e-13));
    for (const auto& [precision, tolerance] : {std::pair("f64", 1e-12), std::pair("f32", 2e-6)}) {
      const Values w = e.run(untimed(lx, {{"precision", precision}}), {{"u", u}})[0];
      CHECK_THAT(dot(u, w), WithinRel(known[0], tolerance));
      CHECK_THAT(w[0], WithinAbs(known[1], tolerance));
      CHECK_THAT(w[1], WithinAbs(known[2], tolerance));
      CHECK_THAT(w[lx], WithinAbs(known[3], tolerance));
      CHECK_THAT(w[lx * lx], WithinAbs(known[4], tolerance));
    }
  };
  check(4, {51.945827889681, 4.903344328468e-2, 5.144154759783e-1, 6.992090387351e-1,
            5.664521326064e-1});
  check(8, {55.130178043594, -1.382467945650e-3, -3.280747274205e-3, 1.338702018849e-3,
            7.866341589419e-3});
}

TEST_EVERYWHERE("ax_helm is a symmetric Laplacian", laplacian) {
  const Element e = Element::curved(5);
  const Plan plan = untimed(5);
  const auto a = [&](const Values& u) { return e.run(plan, {{"u", u}})[0]; };
  const Values u = std::sin(e.x + 2.0 * e.y + 3.0 * e.z);
  const Values v = std::exp(e.x - e.y * e.z);
  CHECK(largest(a(e.constant(1))) < 1e-14);
  CHECK_THAT(dot(v, a(u)), WithinRel(dot(u, a(v)), 1e-12));
  CHECK_THAT(dot(e.x, a(e.x)), WithinRel(e.volume(), 1e-13));
  CHECK_THAT(dot(e.x, a(e.y)), WithinAbs(0, 1e-13));
}

TEST_EVERYWHERE("ax_helm has the known stencil on the unit cube", unit_cube) {
  const core::Basis basis = core::make_basis(core::PointRule::gll, 2);
  const auto [r, s, t] = core::reference_coordinates(basis);
  const Element cube(basis, {(r + 1.0) / 2.0, (s + 1.0) / 2.0, (t + 1.0) / 2.0});
  const Values w = cube.run(untimed(2), {{"u", {1, 0, 0, 0, 0, 0, 0, 0}}})[0];
  CHECK(largest(w - Values{0.75, -0.25, -0.25, 0, -0.25, 0, 0, 0}) < 1e-15);
}

TEST_EVERYWHERE("The Gauss basis and the caller's own matrix reach the kernel", other_bases) {
  const core::Basis gauss = core::make_basis(core::PointRule::gauss, 4);
  const Element e(gauss, core::reference_coordinates(gauss));
  const Values u = e.x * e.x * e.x;
  // The integral of (3x²)² over the cube.
  CHECK_THAT(dot(u, e.run(untimed(4, {{"basis", "gauss"}}), {{"u", u}})[0]),
             WithinRel(14.4, 1e-13));

  BasisData doubled = basis_data(Basis::gauss, 4);
  for (double& d : doubled.derivative) d *= 2;
  const Plan own = tune_or_load(4, Options().basis(doubled).mode(Mode::no_tune));
  CHECK_THAT(dot(u, e.run(own, {{"u", u}})[0]), WithinRel(4 * 14.4, 1e-13));
}

}  // namespace semtune::test
