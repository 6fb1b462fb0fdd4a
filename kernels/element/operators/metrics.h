// What the operators that take the nine metric terms share.
struct Triple {
  real x, y, z;
};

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
