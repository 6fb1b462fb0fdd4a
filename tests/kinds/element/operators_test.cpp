// Identities and known answers of the element operators other than ax_helm, on a curved element.
#include <set>

#include "support/element.hpp"

namespace semtune::test {
namespace {

struct Bench {
  Element e = Element::curved(5);
  Values u = std::sin(e.x + 2.0 * e.y + 3.0 * e.z);
  Values v = std::exp(e.x - e.y * e.z);
  Values zero = e.constant(0);

  [[nodiscard]] std::vector<Values> run(const std::string& op, const core::Geometry& given,
                                        const std::string& precision = "f64") const {
    return e.run(tune_or_load(5, Options().op(op).set("precision", precision).mode(Mode::no_tune)),
                 given);
  }
  [[nodiscard]] Values helmholtz(const Values& field) const {
    return run("ax_helm", {{"u", field}})[0];
  }
  [[nodiscard]] Values along(int m, const std::string& op, const Values& field) const {
    const auto metric = [&](char a) { return e.arrays.at(fmt::format("d{}d{}", a, "xyz"[m])); };
    return run(op, {{"u", field},
                    {"x", field},
                    {"dr", metric('r')},
                    {"ds", metric('s')},
                    {"dt", metric('t')}})[0];
  }
};

void check_close(const Values& found, const Values& due, double tolerance = 1e-13) {
  CHECK(std::isfinite(found.sum()));
  CHECK(largest(found - due) <= tolerance * std::max(1.0, largest(due)));
}

}  // namespace

TEST_EVERYWHERE("opgrad, cdtp and dudxyz are the parts of ax_helm", gradient_parts) {
  const Bench b;
  const std::vector<Values> weak = b.run("opgrad", {{"u", b.u}});
  Values sum = b.zero;
  for (int m = 0; m < 3; ++m) {
    CHECK_THAT(dot(b.v, weak[m]), WithinRel(dot(b.u, b.along(m, "cdtp", b.v)), 1e-12));
    check_close(b.along(m, "dudxyz", b.e.x + 2.0 * b.e.y + 3.0 * b.e.z), b.e.constant(m + 1));
    sum += b.along(m, "cdtp", b.along(m, "dudxyz", b.u));
  }
  check_close(sum, b.helmholtz(b.u));
}

TEST_EVERYWHERE("conv1 and convect_scalar differentiate along their velocities", convection) {
  const Bench b;
  const Values linear = b.e.x + 2.0 * b.e.y + 3.0 * b.e.z;
  check_close(b.run("conv1", {{"u", linear}, {"vx", b.u}, {"vy", b.v}, {"vz", b.e.x}})[0],
              b.u + 2.0 * b.v + 3.0 * b.e.x);
  const auto [r, s, t] = core::reference_coordinates(b.e.basis);
  check_close(
      b.run("convect_scalar", {{"u", r * r + s * t}, {"cr", b.u}, {"cs", b.v}, {"ct", b.e.x}})[0],
      2.0 * r * b.u + t * b.v + s * b.e.x);
}

TEST_EVERYWHERE("The mass, vector and trilinear forms agree with ax_helm", helmholtz_forms) {
  Bench b;
  b.e.arrays["h1"] = b.v;
  check_close(b.run("ax_helm_mass", {{"u", b.u}, {"h2", b.e.x}})[0],
              b.helmholtz(b.u) + b.e.x * b.e.arrays.at("B") * b.u);
  const Triple fields{b.u, b.v, b.e.y};
  const std::vector<Values> three =
      b.run("ax_helm_vector", {{"u", fields[0]}, {"v", fields[1]}, {"w", fields[2]}});
  for (int c = 0; c < 3; ++c) check_close(three[c], b.helmholtz(fields[c]), 0);

  const auto [r, s, t] = core::reference_coordinates(b.e.basis);
  b.e = Element(b.e.basis, {2.0 * r + 0.1 * s * t + 0.05 * r * s * t, s + 0.2 * r * t + 0.1 * r,
                            t + 0.15 * r * s - 0.1 * s});
  const Values vertices = core::corners_of(5, {b.e.x, b.e.y, b.e.z});
  CHECK_THAT(vertices[1], WithinRel(2.15, 1e-15));
  CHECK_THAT(vertices[9], WithinRel(-1.1, 1e-15));
  check_close(b.run("ax_trilinear", {{"u", b.u}, {"vertices", vertices}, {"h", {3.0}}})[0],
              3.0 * b.helmholtz(b.u));
}

TEST_EVERYWHERE("ax_stress has the known energies", stress) {
  const Bench b;
  const auto stress_of = [&](const Triple& f) {
    return b.run("ax_stress", {{"u", f[0]}, {"v", f[1]}, {"w", f[2]}});
  };
  const auto energy = [&](const Triple& f) {
    const std::vector<Values> a = stress_of(f);
    return dot(f[0], a[0]) + dot(f[1], a[1]) + dot(f[2], a[2]);
  };
  for (const Values& force : stress_of({-b.e.y, b.e.x, b.zero})) check_close(force, b.zero);
  CHECK_THAT(energy({b.e.x, b.e.y, b.e.z}), WithinRel(6 * b.e.volume(), 1e-13));
  CHECK_THAT(energy({b.e.y, b.zero, b.zero}), WithinRel(b.e.volume(), 1e-13));
}

TEST_EVERYWHERE("lambda2 has the known values, double roots and rest included", vortices) {
  const Bench b;
  for (const auto& [precision, epsilon] : {std::pair("f64", 0x1p-52), std::pair("f32", 0x1p-23)}) {
    const auto check = [&, name = precision, tolerance = std::sqrt(epsilon)](const Triple& f,
                                                                             double due) {
      check_close(b.run("lambda2", {{"u", f[0]}, {"v", f[1]}, {"w", f[2]}}, name)[0],
                  b.e.constant(due), tolerance);
    };
    check({-3.0 * b.e.y, 3.0 * b.e.x, b.zero}, -9);
    check({-1e8 * b.e.y, 1e8 * b.e.x, b.zero}, -1e16);
    check({b.e.x, 2.0 * b.e.y, -3.0 * b.e.z}, 4);
    check({b.e.y, b.zero, b.zero}, 0);
    check({b.zero, b.zero, b.zero}, 0);
  }
}

namespace {

void check_every_operator(const std::string& lx, const std::string& precision) {
  std::set<std::string> verified;
  for (const Json& row : rows_of({"verify", "--operator", "all", "--lx", lx, "--precision",
                                  precision, "--effort", "quick"})) {
    if (row["ok"] == true) verified.insert(row["operator"].get<std::string>());
  }
  CHECK(verified.size() == core::built_in_operators().size());
}

}  // namespace

TEST_CASE("Every operator verifies on the CPU", "[thorough]") {
  Sandbox box;
  box.set("SEMTUNE_STRATEGY", "simd,exact");
  check_every_operator("5", "f32");
  box.set("SEMTUNE_STRATEGY", "simd,evenodd=1,exact");
  check_every_operator("2", "f64");
  rows_of({"verify", "--operator", "ax_helm,conv1,cdtp,fdm", "--lx", "7,24", "--effort", "quick"});
}

TEST_CASE("Every operator verifies at wave 64", "[thorough]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  check_every_operator("6", "f64");
  rows_of({"verify", "--operator", "ax_stress,opgrad,advect", "--lx", "24", "--effort", "quick"});
  box.set("SEMTUNE_STRATEGY", "kstep,exact");
  check_every_operator("24", "f64");
}

TEST_CASE("Every operator verifies at wave 32", "[thorough]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx1030");
  box.set("SEMTUNE_STRATEGY", "pencil,eb=3,exact");
  check_every_operator("3", "f32");
}

}  // namespace semtune::test
