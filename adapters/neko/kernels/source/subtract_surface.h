// Takes the flow through a surface, in its three components, from the pressure's residual.
inline void pointwise(real& residual, real x, real y, real z, double factor) {
  residual -= static_cast<real>(factor) * (x + y + z);
}
