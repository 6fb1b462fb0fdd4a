struct Vector {
  real x, y, z;
};

// Holds the arrays M, G and B at one point. Its derivatives come out multiplied by J.
struct Geometry {
  Vector r, s, t;
  real g11, g22, g33, g12, g13, g23;
  real mass;

  [[nodiscard]] Vector gradient(const Field& u) const {
    return {dot(r.x, s.x, t.x, u.r, u.s, u.t), dot(r.y, s.y, t.y, u.r, u.s, u.t),
            dot(r.z, s.z, t.z, u.r, u.s, u.t)};
  }

  [[nodiscard]] Vector curl(const Field& u, const Field& v, const Field& w) const {
    const Vector du = gradient(u);
    const Vector dv = gradient(v);
    const Vector dw = gradient(w);
    return {dw.y - dv.z, du.z - dw.x, dv.x - du.y};
  }

  [[nodiscard]] Output helmholtz(const Field& u, real h1, real h2) const {
    return {h2 * mass * u.value, h1 * dot(g11, g12, g13, u.r, u.s, u.t),
            h1 * dot(g12, g22, g23, u.r, u.s, u.t), h1 * dot(g13, g23, g33, u.r, u.s, u.t)};
  }
};

// A kernel is given the arrays that it needs: M, M and G, all three, G, or else G and B.
template <class... Rest>
Geometry geometry_at(const Node& /*node*/, real first, Rest... rest) {
  constexpr int count = 1 + sizeof...(Rest);
  constexpr int skipped = count < 9 ? 9 : 0;
  const real given[] = {first, rest...};
  const auto at = [&](int n) {
    return n >= skipped && n < skipped + count ? given[n - skipped] : 0;
  };
  return {{at(0), at(3), at(6)},
          {at(1), at(4), at(7)},
          {at(2), at(5), at(8)},
          at(9),
          at(10),
          at(11),
          at(12),
          at(13),
          at(14),
          at(15)};
}

// On a parallelepiped it is given all 16 as constants, with G and B divided by the weight.
inline Geometry geometry_at(const Node& node, const real* c) {
  const real w = node.w3;
  return geometry_at(node, c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8], w * c[9],
                     w * c[10], w * c[11], w * c[12], w * c[13], w * c[14], w * c[15]);
}
