#include "kinds/element/geometry.hpp"

#include <spdlog/fmt/fmt.h>

namespace semtune::core {

Geometry geometry_of_tangents(const Basis& basis, const std::array<Triple, 3>& tangents) {
  const auto& [t1, t2, t3] = tangents;
  const std::array cofactors{cross(t2, t3), cross(t3, t1), cross(t1, t2)};
  const Values jacobian = inner(t1, cofactors[0]);
  const Values w3 = volume_weights(basis);

  Geometry geometry{{"jacinv", 1.0 / jacobian}, {"B", w3 * jacobian}};
  for (int a = 0; a < 3; ++a) {
    for (int b = 0; b < 3; ++b) {
      geometry[fmt::format("d{}d{}", "rst"[a], "xyz"[b])] = cofactors[a][b];
      if (b < a) continue;
      geometry[fmt::format("g{}{}", a + 1, b + 1)] =
          w3 * inner(cofactors[a], cofactors[b]) / jacobian;
    }
  }
  return geometry;
}

Geometry geometry_of(const Basis& basis, const Triple& coordinates) {
  std::array<Triple, 3> tangents;
  for (int m = 0; m < 3; ++m) {
    const Triple derivatives = gradient(basis, coordinates[m]);
    for (int a = 0; a < 3; ++a) tangents[a][m] = derivatives[a];
  }
  return geometry_of_tangents(basis, tangents);
}

Geometry geometry_of_corners(const Basis& basis, const double* vertices) {
  const Triple rst = reference_coordinates(basis);
  std::array<Triple, 3> tangents;
  for (Triple& tangent : tangents) tangent.fill(Values(rst[0].size()));
  for (unsigned corner = 0; corner < 8; ++corner) {
    const auto sign = [&](unsigned a) { return ((corner >> a) & 1U) != 0 ? 1.0 : -1.0; };
    const auto hat = [&](unsigned a) -> Values { return (1.0 + sign(a) * rst[a]) / 2.0; };
    for (unsigned a = 0; a < 3; ++a) {
      const Values slope = sign(a) / 2 * hat((a + 1) % 3) * hat((a + 2) % 3);
      for (unsigned m = 0; m < 3; ++m) tangents[a][m] += vertices[8 * m + corner] * slope;
    }
  }
  return geometry_of_tangents(basis, tangents);
}

Values corners_of(int lx, const Triple& coordinates) {
  Values vertices(24);
  for (int n = 0; n < 24; ++n) {
    vertices[n] = coordinates[n / 8][(lx - 1) * (n % 2 + lx * (n / 2 % 2 + lx * (n / 4 % 2)))];
  }
  return vertices;
}

Triple random_element(const Basis& basis, Random& random) {
  const Triple rst = reference_coordinates(basis);
  Triple xyz;
  for (int m = 0; m < 3; ++m) {
    // The terms are small enough to keep the Jacobian positive.
    xyz[m] = random.between(1.0, 1.5) * rst[m];
    for (int a = 0; a < 3; ++a) {
      xyz[m] += random.between(-0.12, 0.12) * rst[a];
      xyz[m] += random.between(-0.05, 0.05) * rst[a] * rst[(a + 1) % 3];
      xyz[m] += random.between(-0.03, 0.03) * rst[a] * rst[a];
    }
  }
  return xyz;
}

}  // namespace semtune::core
