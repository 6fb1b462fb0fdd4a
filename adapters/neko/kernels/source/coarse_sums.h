// These are all the sums that an iteration needs. w and s are the operator's results for z and p.
inline void pointwise(double& rr, double& rz, double& zw, double& zs, double& ps, real r, real z,
                      real w, real p, real s, real weight) {
  const double share = weight;
  rr = share * r * r;
  rz = share * r * z;
  zw = share * z * w;
  zs = share * z * s;
  ps = share * p * s;
}
