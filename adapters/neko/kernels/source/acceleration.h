// This element's share of (f - mu * curl(vorticity)) / rho, where f is already weighted by mass.
// Neko takes the mean of the curl first, but a second mean changes nothing.
template <class... Given>
void pointwise(const Node& node, Output& ax, Output& ay, Output& az, Field cx, Field cy, Field cz,
               real inverse_mass, real fx, real fy, real fz, double mu, double inverse_rho,
               Given... geometry) {
  const Vector curl = geometry_at(node, geometry...).curl(cx, cy, cz);
  const real viscous = node.w3 * static_cast<real>(mu);
  const real share = inverse_mass * static_cast<real>(inverse_rho);
  ax.direct = share * fma(-viscous, curl.x, fx);
  ay.direct = share * fma(-viscous, curl.y, fy);
  az.direct = share * fma(-viscous, curl.z, fz);
}
