struct Vector {
  real x, y, z;
};

// Holds the arrays M at one point. Its derivatives come out multiplied by J.
struct Geometry {
  Vector r, s, t;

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
};
