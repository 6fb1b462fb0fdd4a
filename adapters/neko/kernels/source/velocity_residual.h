// The force, less the Helmholtz operator's result and the weak gradient of the pressure.
template <class... Given>
void pointwise(const Node& node, Output& rx, Output& ry, Output& rz, Field u, Field v, Field w,
               Field p, real fx, real fy, real fz, double h1, double h2, Given... geometry) {
  const Geometry here = geometry_at(node, geometry...);
  const Vector dp = here.gradient(p);
  const auto residual = [&](const Field& velocity, real force, real slope) {
    Output terms = here.helmholtz(velocity, static_cast<real>(-h1), static_cast<real>(-h2));
    terms.direct += fma(-node.w3, slope, force);
    return terms;
  };
  rx = residual(u, fx, dp.x);
  ry = residual(v, fy, dp.y);
  rz = residual(w, fz, dp.z);
}
