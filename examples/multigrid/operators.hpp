// The operators and the vector kernels of the solver. Every vector has one value per node.
#pragma once

#include <semtune/semtune.hpp>

namespace multigrid::operators {

using semtune::Operator;
using semtune::Storage;
using semtune::Terms;

inline Storage coordinates() {
  return Storage().components(3).layout(semtune::Layout::interleaved);
}

// Stores the metric g11, g22, g33, g12, g13 and g23 at the points, and sums the mass to the nodes.
inline Operator geometry() {
  return Operator("geometry", R"(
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
    })")
      .output("mass", Terms::direct | Terms::to_nodes)
      .output("g", Terms::at_points, Storage().components(6))
      .output("least_jacobian", Terms::min)
      .per_node("x", coordinates());
}

inline Operator laplacian() {
  return Operator("laplacian", R"(
    inline void pointwise(const Node&, Output& w, Field u, const real (&g)[6]) {
      w.r = dot(g[0], g[3], g[4], u.r, u.s, u.t);
      w.s = dot(g[3], g[1], g[5], u.r, u.s, u.t);
      w.t = dot(g[4], g[5], g[2], u.r, u.s, u.t);
    })")
      .output("w", Terms::flux | Terms::to_nodes)
      .per_node("u")
      .per_point("g", Storage().components(6));
}

// Adds the integral of u over faces. They are few, so their areas are not stored.
inline Operator robin() {
  return Operator("robin", R"(
    inline void pointwise(const Node& node, Output& w, Field u, const Field (&x)[3]) {
      const real nx = x[1].r * x[2].s - x[2].r * x[1].s;
      const real ny = x[2].r * x[0].s - x[0].r * x[2].s;
      const real nz = x[0].r * x[1].s - x[1].r * x[0].s;
      w.direct = node.w3 * sqrt(dot(nx, ny, nz, nx, ny, nz)) * u.value;
    })")
      .output("w", Terms::direct | Terms::to_nodes | Terms::in_place)
      .per_node("u")
      .per_node("x", coordinates());
}

// Adds the integral over faces of the part of q that points outwards.
inline Operator outflow() {
  return Operator("outflow", R"(
    inline void pointwise(const Node& node, Output& w, const Field (&q)[3], const Field (&x)[3]) {
      const real nx = x[1].r * x[2].s - x[2].r * x[1].s;
      const real ny = x[2].r * x[0].s - x[0].r * x[2].s;
      const real nz = x[0].r * x[1].s - x[1].r * x[0].s;
      w.direct = node.w3 * dot(nx, ny, nz, q[0].value, q[1].value, q[2].value);
    })")
      .output("w", Terms::direct | Terms::to_nodes | Terms::in_place)
      .per_node("q", coordinates())
      .per_node("x", coordinates());
}

// These two run at the points of the finer level, and each is the transpose of the other. A node's
// weight is one over the number of its points.
inline Operator prolongation(const semtune::Numbering& coarse) {
  return Operator("prolongation", R"(
    inline void pointwise(const Node&, Output& fine, Field coarse, Field weight) {
      fine.direct = weight.value * coarse.value;
    })")
      .output("fine", Terms::direct | Terms::to_nodes)
      .per_node("coarse", Storage().numbering(coarse))
      .per_node("weight");
}

inline Operator restriction(const semtune::Numbering& coarse) {
  return Operator("restriction", R"(
    inline void pointwise(const Node&, Output& coarse, Field b, Field w, Field weight) {
      coarse.direct = weight.value * (b.value - w.value);
    })")
      .output("coarse", Terms::direct | Terms::to_nodes, Storage().numbering(coarse))
      .per_node("b")
      .per_node("w")
      .per_node("weight");
}

// The first step of the smoother from u = 0, which needs no product with the matrix.
inline Operator first_step() {
  return Operator("first_step", R"(
    inline void pointwise(real& u, real& step, real b, real inverse, double take) {
      u = step = take * inverse * b;
    })",
                  SEMTUNE_VECTOR)
      .output("u", Terms::direct)
      .output("step", Terms::direct)
      .per_point("b")
      .per_point("inverse")
      .host_scalar("take");
}

// Any other step of the smoother, in which w is the matrix times u.
inline Operator next_step() {
  return Operator("next_step", R"(
    inline void pointwise(real& u, real& step, real b, real w, real inverse, double keep,
                          double take) {
      step = keep * step + take * inverse * (b - w);
      u += step;
    })",
                  SEMTUNE_VECTOR)
      .output("u", Terms::in_place)
      .output("step", Terms::in_place)
      .per_point("b")
      .per_point("w")
      .per_point("inverse")
      .host_scalar("keep")
      .host_scalar("take");
}

inline Operator scale_and_add() {
  return Operator("scale_and_add", R"(
    inline void pointwise(real& y, real x, double keep) { y = keep * y + x; })",
                  SEMTUNE_VECTOR)
      .output("y", Terms::in_place)
      .per_point("x")
      .host_scalar("keep");
}

// Moves u along p, where w is the matrix times p, and measures the new residual.
inline Operator descend() {
  return Operator("descend", R"(
    inline void pointwise(real& u, real& r, double& rr, real p, real w, real inverse, real share,
                          double alpha) {
      u += alpha * p;
      r -= alpha * w;
      rr = share * inverse * r * r;
    })",
                  SEMTUNE_VECTOR)
      .output("u", Terms::in_place)
      .output("r", Terms::in_place)
      .output("rr", Terms::sum)
      .per_point("p")
      .per_point("w")
      .per_point("inverse")
      .per_point("share")
      .host_scalar("alpha");
}

}  // namespace multigrid::operators
