// The steps of conjugate gradients at one node. It keeps the preconditioned residual z in the place
// of the residual. The weight is 1, unless other ranks share the node.
struct Weights {
  real inverse_diagonal, weight;

  void measure(real z, double& rr, double& rz) const {
    const double r = z * (1 / static_cast<double>(inverse_diagonal));
    rr = weight * r * r;
    rz = weight * r * z;
  }

  void start(real& p, double& rr, double& rz, real f) const {
    p = inverse_diagonal * f;
    measure(p, rr, rz);
  }

  void update(real& x, real& z, double& rr, double& rz, real p, real w, double alpha) const {
    x = fma(static_cast<real>(alpha), p, x);
    z = fma(static_cast<real>(-alpha), inverse_diagonal * w, z);
    measure(z, rr, rz);
  }
};

inline real next_direction(real p, real z, double beta) {
  return fma(static_cast<real>(beta), p, z);
}
