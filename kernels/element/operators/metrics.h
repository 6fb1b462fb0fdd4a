// What the operators that take the nine metric terms share.
struct Triple {
  real x, y, z;
};

inline Triple cross(const Triple& a, const Triple& b) {
  return {fma(a.y, b.z, -a.z * b.y), fma(a.z, b.x, -a.x * b.z), fma(a.x, b.y, -a.y * b.x)};
}

inline real inner(const Triple& a, const Triple& b) { return dot(a.x, a.y, a.z, b.x, b.y, b.z); }

// Row x holds J times the derivatives of r, s and t by x, and so on.
struct Metrics {
  real drdx, dsdx, dtdx, drdy, dsdy, dtdy, drdz, dsdz, dtdz;

  // J times the gradient.
  [[nodiscard]] Triple gradient(const Field& u) const {
    return {dot(drdx, dsdx, dtdx, u.r, u.s, u.t), dot(drdy, dsdy, dtdy, u.r, u.s, u.t),
            dot(drdz, dsdz, dtdz, u.r, u.s, u.t)};
  }

  void set_fluxes(Output& output, real x, real y, real z) const {
    output.r = dot(drdx, drdy, drdz, x, y, z);
    output.s = dot(dsdx, dsdy, dsdz, x, y, z);
    output.t = dot(dtdx, dtdy, dtdz, x, y, z);
  }
};
