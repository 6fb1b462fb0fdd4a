"""The functions of the operators in multigrid.py. operators.hpp says what each is for."""

GEOMETRY = """
    inline void pointwise(const Node& node, Output& mass, real (&g)[6], double& least_jacobian,
                          const Field (&x)[3]) {
      real r[3], s[3], t[3];
      for (int c = 0; c < 3; ++c) {
        const Field &y = x[(c + 1) % 3], &z = x[(c + 2) % 3];
        r[c] = y.s * z.t - z.s * y.t;
        s[c] = y.t * z.r - z.t * y.r;
        t[c] = y.r * z.s - z.r * y.s;
      }
      const real jacobian = dot(x[0].r, x[1].r, x[2].r, r[0], r[1], r[2]);
      const real scale = node.w3 / jacobian;
      g[0] = scale * dot(r[0], r[1], r[2], r[0], r[1], r[2]);
      g[1] = scale * dot(s[0], s[1], s[2], s[0], s[1], s[2]);
      g[2] = scale * dot(t[0], t[1], t[2], t[0], t[1], t[2]);
      g[3] = scale * dot(r[0], r[1], r[2], s[0], s[1], s[2]);
      g[4] = scale * dot(r[0], r[1], r[2], t[0], t[1], t[2]);
      g[5] = scale * dot(s[0], s[1], s[2], t[0], t[1], t[2]);
      mass.direct = node.w3 * jacobian;
      least_jacobian = jacobian;
    }"""

LAPLACIAN = """
    inline void pointwise(const Node&, Output& w, Field u, const real (&g)[6]) {
      w.r = dot(g[0], g[3], g[4], u.r, u.s, u.t);
      w.s = dot(g[3], g[1], g[5], u.r, u.s, u.t);
      w.t = dot(g[4], g[5], g[2], u.r, u.s, u.t);
    }"""

ROBIN = """
    inline void pointwise(const Node& node, Output& w, Field u, const Field (&x)[3]) {
      const real nx = x[1].r * x[2].s - x[2].r * x[1].s;
      const real ny = x[2].r * x[0].s - x[0].r * x[2].s;
      const real nz = x[0].r * x[1].s - x[1].r * x[0].s;
      w.direct = node.w3 * sqrt(dot(nx, ny, nz, nx, ny, nz)) * u.value;
    }"""

OUTFLOW = """
    inline void pointwise(const Node& node, Output& w, const Field (&q)[3], const Field (&x)[3]) {
      const real nx = x[1].r * x[2].s - x[2].r * x[1].s;
      const real ny = x[2].r * x[0].s - x[0].r * x[2].s;
      const real nz = x[0].r * x[1].s - x[1].r * x[0].s;
      w.direct = node.w3 * dot(nx, ny, nz, q[0].value, q[1].value, q[2].value);
    }"""

PROLONGATION = """
    inline void pointwise(const Node&, Output& fine, Field coarse, Field weight) {
      fine.direct = weight.value * coarse.value;
    }"""

RESTRICTION = """
    inline void pointwise(const Node&, Output& coarse, Field b, Field w, Field weight) {
      coarse.direct = weight.value * (b.value - w.value);
    }"""
