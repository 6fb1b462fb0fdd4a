// Elements that are very large, very small or mirrored.
#include "support/element.hpp"

namespace semtune::test {
namespace {

Plan in_single(const std::string& op) {
  return tune_or_load(3, Options().op(op).precision(Precision::f32).mode(Mode::no_tune));
}

// The arrays of a curved element that is stretched by these factors.
core::Geometry stretched(const Element& e, double along_x, double along_others) {
  const Triple points{along_x * e.x, along_others * e.y, along_others * e.z};
  return {{"x", points[0]},   {"y", points[1]},
          {"z", points[2]},   {"vertices", core::corners_of(3, points)},
          {"h", Values{1.0}}, {"u", std::sin(e.x + 2.0 * e.y + 3.0 * e.z)}};
}

bool is_near(const Values& values, const Values& due) {
  // A NaN fails this, where it might slip through a maximum.
  return std::abs(values - due).sum() < 1e-5 * std::abs(due).sum();
}

}  // namespace

TEST_CASE("In f32, a result that fits is right at any size of element") {
  const Sandbox box;
  const Element e = Element::curved(3);
  for (const auto& [op, output] :
       {std::pair("geometry", 11), {"geometry", 15}, {"ax_curved", 0}, {"ax_trilinear", 0}}) {
    const Plan plan = in_single(op);
    const Values usual = e.run(plan, stretched(e, 1, 1))[output];
    for (const double size : {1e-20, 1e10, 1e20}) {
      INFO(op << " at " << size);
      CHECK(is_near(e.run(plan, stretched(e, size, size))[output], size * usual));
    }
  }
  const Plan lambda2 = in_single("lambda2");
  const auto at_speed = [&](double speed) {
    return e.run(lambda2,
                 {{"u", speed * e.y * e.z}, {"v", -speed * e.x}, {"w", speed * e.x * e.x}})[0];
  };
  for (const double speed : {1e-14, 1e14})
    CHECK(is_near(at_speed(speed), speed * speed * at_speed(1)));
}

TEST_EVERYWHERE("An operator that works out its geometry reports an inverted element", inverted) {
  const Element e = Element::curved(3);
  const auto refused = [&](const Plan& plan, const core::Geometry& given) {
    check_fails(SEMTUNE_BAD_ARGUMENT, "element 0 is inverted",
                [&] { static_cast<void>(e.run(plan, given)); });
  };
  const Plan geometry = in_single("geometry");
  for (const double size : {1.0, 1e20}) refused(geometry, stretched(e, -size, size));
  CHECK(e.run(geometry, stretched(e, 1, 1))[10].min() > 0);
  refused(in_single("ax_curved"), stretched(e, -1, 1));

  // These corners go round each face, as those of a mesh file do.
  core::Geometry tangled = stretched(e, 1, 1);
  for (std::size_t n = 2; n < 24; n += 4)
    std::swap(tangled["vertices"][n], tangled["vertices"][n + 1]);
  refused(in_single("ax_trilinear"), tangled);
}

}  // namespace semtune::test
