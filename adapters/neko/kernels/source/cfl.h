// The CFL number for a step of 1 on a parallelepiped, and how far the Jacobian is from its
// constant.
inline void pointwise(const Node& node, double& cfl, double& deviation, real u, real v, real w,
                      real inverse_jacobian, const real* inverse_dr, const real* inverse_ds,
                      const real* inverse_dt, const real* constants) {
  const Geometry here = geometry_at(node, constants);
  const auto along = [&](const Vector& m, real inverse_spacing) {
    return fabs(dot(m.x, m.y, m.z, u, v, w) * inverse_jacobian * inverse_spacing);
  };
  cfl = along(here.r, inverse_dr[node.i]) + along(here.s, inverse_ds[node.j]) +
        along(here.t, inverse_dt[node.k]);
  deviation = fabs(inverse_jacobian * constants[15] - 1);
}
