// The derivative along x, y or z, by the metric terms that it is given.
inline void pointwise(const Node& /*node*/, Output& du, Field u, real dr, real ds, real dt,
                      real jacinv) {
  du.direct = jacinv * dot(dr, ds, dt, u.r, u.s, u.t);
}
