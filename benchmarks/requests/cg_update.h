// Half of an iteration of conjugate gradients, with its scalars left on the device.
inline void pointwise(real& x, real& r, double& rr, real p, real w, double rho, double pw) {
  const real alpha = rho / pw;
  x += alpha * p;
  r -= alpha * w;
  rr = double(r) * r;
}
