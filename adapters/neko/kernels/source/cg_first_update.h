// Starts from a solution of zero, and from a z that is the direction, which saves writing those.
inline void pointwise(real& x, real& z, double& rr, double& rz, real w, real p,
                      real inverse_diagonal, real weight, double rz_before, double pw) {
  z = p;
  Weights{inverse_diagonal, weight}.update(x, z, rr, rz, p, w, rz_before / pw);
}
