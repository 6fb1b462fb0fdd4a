// What the advection operators share. The family convect calls `speeds` alone.
struct Speeds {
  real r, s, t;

  [[nodiscard]] real times_gradient_of(const Field& u) const { return dot(r, s, t, u.r, u.s, u.t); }
};

// The velocity along r, s and t, with the weight, and with the sign of a term that is subtracted.
inline Speeds speeds(const Node& node, real vx, real vy, real vz, real drdx, real dsdx, real dtdx,
                     real drdy, real dsdy, real dtdy, real drdz, real dsdz, real dtdz) {
  return {-node.w3 * dot(drdx, drdy, drdz, vx, vy, vz),
          -node.w3 * dot(dsdx, dsdy, dsdz, vx, vy, vz),
          -node.w3 * dot(dtdx, dtdy, dtdz, vx, vy, vz)};
}

// The same on a parallelepiped, whose nine metric terms are constants.
inline Speeds speeds(const Node& node, real vx, real vy, real vz, const real* m) {
  return speeds(node, vx, vy, vz, m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8]);
}
