// The operators of a neo-Hookean solid, whose stress is P = μF + (λ ln J - μ) F⁻ᵀ. Vectors have
// three interleaved components at each node.
#pragma once

#include <semtune/semtune.hpp>

// The displacement a·sin(k·X) is the solution, under the load that the set-up works out.
struct Material {
  double lambda, mu;
  std::array<double, 3> a, k;
};

inline semtune::Operator solid_operator(const std::string& name, const std::string& function) {
  return {name, R"(
    struct Material { double lambda, mu, a[3], k[3]; };

    // Writes the inverse of the transpose, and returns the determinant.
    inline real invert(const real* m, real* inverse) {
      const auto at = [&](int i, int j) { return m[i % 3 * 3 + j % 3]; };
      for (int n = 0; n < 9; ++n)
        inverse[n] = at(n / 3 + 1, n + 1) * at(n / 3 + 2, n + 2) - at(n / 3 + 1, n + 2) * at(n / 3 + 2, n + 1);
      const real determinant = dot(m[0], m[1], m[2], inverse[0], inverse[1], inverse[2]);
      for (int n = 0; n < 9; ++n) inverse[n] /= determinant;
      return determinant;
    }

    // A point's shape is the derivatives of r, s and t along X, Y and Z, and then its volume.
    inline void gradient(const Field (&u)[3], const real* shape, real* du) {
      for (int n = 0; n < 9; ++n) {
        const real* const along = shape + n % 3 * 3;
        du[n] = dot(u[n / 3].r, u[n / 3].s, u[n / 3].t, along[0], along[1], along[2]);
      }
    }

    inline void set_fluxes(Output (&f)[3], const real* shape, const real* stress) {
      for (int i = 0; i < 3; ++i) {
        const real* const row = stress + 3 * i;
        f[i].r = shape[9] * dot(row[0], row[1], row[2], shape[0], shape[3], shape[6]);
        f[i].s = shape[9] * dot(row[0], row[1], row[2], shape[1], shape[4], shape[7]);
        f[i].t = shape[9] * dot(row[0], row[1], row[2], shape[2], shape[5], shape[8]);
      }
    })" + function};
}

inline semtune::Storage interleaved() {
  return semtune::Storage().components(3).layout(semtune::Layout::interleaved);
}

inline semtune::Storage ten_values() { return semtune::Storage().components(10); }

inline semtune::Operator solid_set_up(const Material& material) {
  return solid_operator("solid_set_up", R"(
    inline void pointwise(const Node& node, Output (&load)[3], real (&shape)[10], const Field (&x)[3],
                          const Material& m) {
      const real tangents[] = {x[0].r, x[0].s, x[0].t, x[1].r, x[1].s, x[1].t, x[2].r, x[2].s, x[2].t};
      shape[9] = node.w3 * invert(tangents, shape);
      const real phase = dot(m.k[0], m.k[1], m.k[2], x[0].value, x[1].value, x[2].value);
      const real ak = dot(m.a[0], m.a[1], m.a[2], m.k[0], m.k[1], m.k[2]);
      const real kk = dot(m.k[0], m.k[1], m.k[2], m.k[0], m.k[1], m.k[2]);
      const real j = 1 + ak * cos(phase);
      const real along_k = ak * (m.lambda + m.mu - m.lambda * log(j)) / (j * j);
      for (int i = 0; i < 3; ++i)
        load[i].direct = shape[9] * sin(phase) * (m.mu * kk * m.a[i] + along_k * m.k[i]);
    })")
      .output("load", semtune::Terms::direct | semtune::Terms::to_nodes, interleaved())
      .output("shape", semtune::Terms::at_points, ten_values())
      .per_node("x", interleaved())
      .constants("m", material);
}

// It takes the inner forces off the residual, and stores F⁻ᵀ and ln J for the tangent.
inline semtune::Operator solid_residual(const Material& material) {
  using semtune::Terms;
  return solid_operator("solid_residual", R"(
    inline void pointwise(const Node&, Output (&r)[3], real (&state)[10], const Field (&u)[3],
                          const real (&shape)[10], const Material& m) {
      real f[9], stress[9];
      gradient(u, shape, f);
      for (int n = 0; n < 9; n += 4) f[n] += 1;
      state[9] = log(invert(f, state));
      for (int n = 0; n < 9; ++n) stress[n] = -(m.mu * f[n] + (m.lambda * state[9] - m.mu) * state[n]);
      set_fluxes(r, shape, stress);
    })")
      .output("r", Terms::flux | Terms::to_nodes | Terms::in_place, interleaved())
      .output("state", Terms::at_points, ten_values())
      .per_node("u", interleaved())
      .per_point("shape", ten_values())
      .constants("m", material);
}

inline semtune::Operator solid_tangent(const Material& material) {
  return solid_operator("solid_tangent", R"(
    inline void pointwise(const Node&, Output (&w)[3], const Field (&p)[3], const real (&shape)[10],
                          const real (&state)[10], const Material& m) {
      real df[9], stress[9], trace = 0;
      gradient(p, shape, df);
      for (int n = 0; n < 9; ++n) trace += state[n] * df[n];
      for (int n = 0; n < 9; ++n) {
        real turned = 0;
        for (int l = 0; l < 9; ++l) turned += state[n / 3 * 3 + l % 3] * df[l] * state[l / 3 * 3 + n % 3];
        stress[n] = m.mu * df[n] + m.lambda * trace * state[n] + (m.mu - m.lambda * state[9]) * turned;
      }
      set_fluxes(w, shape, stress);
    })")
      .output("w", semtune::Terms::flux | semtune::Terms::to_nodes, interleaved())
      .per_node("p", interleaved())
      .per_point("shape", ten_values())
      .per_point("state", ten_values())
      .constants("m", material);
}
