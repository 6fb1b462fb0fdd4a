// The steps of conjugate gradients at one point. `mult` is one over the number of a node's copies,
// so that each node counts once.
struct Weights {
  real inverse_diagonal, mult;

  void measure(real r, double& rr, double& rz) const {
    rr = static_cast<double>(r) * mult * r;
    rz = rr * inverse_diagonal;
  }

  void start(real& p, double& rr, double& rz, real f) const {
    p = inverse_diagonal * f;
    measure(f, rr, rz);
  }

  void update(real& x, real& r, double& rr, double& rz, real p, real w, double alpha) const {
    x = fma(static_cast<real>(alpha), p, x);
    r = fma(static_cast<real>(-alpha), w, r);
    measure(r, rr, rz);
  }
};

inline real next_direction(real p, real z, double beta) {
  return fma(static_cast<real>(beta), p, z);
}
