#include "kinds/element/reference.hpp"

#include <algorithm>
#include <cmath>

#include "kinds/element/geometry.hpp"

namespace semtune::core::reference {
namespace {

Triple triple_at(const Basis& basis, Inputs in, int first, int second, int third) {
  return {values_at(basis, in[first]), values_at(basis, in[second]), values_at(basis, in[third])};
}

// `factors` is h1, g11, g22, g33, g12, g13, g23.
Values helmholtz(const Basis& basis, const double* u, Inputs factors) {
  const Triple du = gradient(basis, values_at(basis, u));
  const Values h1 = values_at(basis, factors[0]);
  return weak_divergence(basis, {h1 * inner(triple_at(basis, factors, 1, 4, 5), du),
                                 h1 * inner(triple_at(basis, factors, 4, 2, 6), du),
                                 h1 * inner(triple_at(basis, factors, 5, 6, 3), du)});
}

constexpr std::array factor_names{"g11", "g22", "g33", "g12", "g13", "g23"};

Values helmholtz_on(const Basis& basis, const Geometry& geometry, const double* u, double h) {
  const Values h1(h, geometry.at("g11").size());
  std::vector<const double*> factors{&h1[0]};
  for (const char* name : factor_names) factors.push_back(&geometry.at(name)[0]);
  return helmholtz(basis, u, factors);
}

Triple triple_at(const Basis& basis, Inputs in) { return triple_at(basis, in, 0, 1, 2); }

// J times the gradient. `metrics` is drdx, dsdx, dtdx, drdy and so on.
Triple scaled_gradient(const Basis& basis, const double* u, Inputs metrics) {
  const Triple du = gradient(basis, values_at(basis, u));
  Triple result;
  for (int m = 0; m < 3; ++m) result[m] = inner(triple_at(basis, metrics.subspan(3 * m)), du);
  return result;
}

std::array<Triple, 3> scaled_gradients(const Basis& basis, Inputs fields, Inputs metrics) {
  return {scaled_gradient(basis, fields[0], metrics), scaled_gradient(basis, fields[1], metrics),
          scaled_gradient(basis, fields[2], metrics)};
}

using Matrix = std::array<std::array<double, 3>, 3>;

// This takes a symmetric matrix. It uses Jacobi's rotations, which stay accurate at a double root.
double middle_eigenvalue(Matrix a) {
  constexpr int rotations = 18;
  for (int turn = 0; turn < rotations; ++turn) {
    const int p = turn % 3;
    const int q = (turn + 1) % 3;
    const int r = (turn + 2) % 3;
    if (a[p][q] == 0) continue;
    const double theta = (a[q][q] - a[p][p]) / (2 * a[p][q]);
    const double tangent = std::copysign(1.0, theta) / (std::abs(theta) + std::hypot(theta, 1.0));
    const double cosine = 1 / std::hypot(tangent, 1.0);
    const double rp = a[r][p];
    a[p][p] -= tangent * a[p][q];
    a[q][q] += tangent * a[p][q];
    a[p][q] = a[q][p] = 0;
    a[r][p] = a[p][r] = cosine * (rp - tangent * a[r][q]);
    a[r][q] = a[q][r] = cosine * (a[r][q] + tangent * rp);
  }
  std::array roots{a[0][0], a[1][1], a[2][2]};
  std::ranges::sort(roots);
  return roots[1];
}

}  // namespace

void ax_helm(const Basis& basis, Outputs out, Inputs in) {
  store(helmholtz(basis, in[0], in.subspan(1)), out[0]);
}

void ax_helm_mass(const Basis& basis, Outputs out, Inputs in) {
  const Values mass = values_at(basis, in[8]) * values_at(basis, in[9]) * values_at(basis, in[0]);
  store(helmholtz(basis, in[0], in.subspan(1)) + mass, out[0]);
}

void ax_helm_vector(const Basis& basis, Outputs out, Inputs in) {
  for (int c = 0; c < 3; ++c) store(helmholtz(basis, in[c], in.subspan(3)), out[c]);
}

void ax_stress(const Basis& basis, Outputs out, Inputs in) {
  const Inputs metrics = in.subspan(4);
  const std::array<Triple, 3> g = scaled_gradients(basis, in, metrics);
  const Values scale = values_at(basis, in[3]) * volume_weights(basis) * values_at(basis, in[13]);
  for (int c = 0; c < 3; ++c) {
    Triple stress;
    Triple flux;
    for (int m = 0; m < 3; ++m) stress[m] = scale * (g[c][m] + g[m][c]);
    for (int a = 0; a < 3; ++a) flux[a] = inner(triple_at(basis, metrics, a, a + 3, a + 6), stress);
    store(weak_divergence(basis, flux), out[c]);
  }
}

void ax_trilinear(const Basis& basis, Outputs out, Inputs in) {
  store(helmholtz_on(basis, geometry_of_corners(basis, in[1]), in[0], *in[2]), out[0]);
}

void opgrad(const Basis& basis, Outputs out, Inputs in) {
  const Triple g = scaled_gradient(basis, in[0], in.subspan(1));
  for (int m = 0; m < 3; ++m) store(volume_weights(basis) * g[m], out[m]);
}

void dudxyz(const Basis& basis, Outputs out, Inputs in) {
  const Triple du = gradient(basis, values_at(basis, in[0]));
  store(values_at(basis, in[4]) * inner(triple_at(basis, in.subspan(1)), du), out[0]);
}

void conv1(const Basis& basis, Outputs out, Inputs in) {
  const Triple g = scaled_gradient(basis, in[0], in.subspan(4));
  store(values_at(basis, in[13]) * inner(triple_at(basis, in.subspan(1)), g), out[0]);
}

void cdtp(const Basis& basis, Outputs out, Inputs in) {
  Triple flux = triple_at(basis, in.subspan(1));
  for (Values& part : flux) part *= volume_weights(basis) * values_at(basis, in[0]);
  store(weak_divergence(basis, flux), out[0]);
}

void convect_scalar(const Basis& basis, Outputs out, Inputs in) {
  store(inner(triple_at(basis, in.subspan(1)), gradient(basis, values_at(basis, in[0]))), out[0]);
}

void lambda2(const Basis& basis, Outputs out, Inputs in) {
  const std::array<Triple, 3> g = scaled_gradients(basis, in, in.subspan(3));
  for (std::size_t q = 0; q < g[0][0].size(); ++q) {
    const auto strain = [&](int a, int b) { return in[12][q] * (g[a][b][q] + g[b][a][q]) / 2; };
    const auto spin = [&](int a, int b) { return in[12][q] * (g[a][b][q] - g[b][a][q]) / 2; };
    Matrix sum{};
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3; ++b) {
        for (int k = 0; k < 3; ++k)
          sum[a][b] += strain(a, k) * strain(k, b) + spin(a, k) * spin(k, b);
      }
    }
    out[0][q] = middle_eigenvalue(sum);
  }
}

void identity(const Basis& basis, Outputs out, Inputs in) {
  store(values_at(basis, in[0]), out[0]);
}

void mass(const Basis& basis, Outputs out, Inputs in) {
  store(values_at(basis, in[1]) * values_at(basis, in[0]), out[0]);
}

void advect(const Basis& basis, Outputs out, Inputs in) {
  const Inputs metrics = in.last(9);
  const Triple velocity = triple_at(basis, in.last(12));
  for (std::size_t n = 0; n < out.size(); ++n) {
    const Values along = inner(velocity, scaled_gradient(basis, in[n], metrics));
    store(values_at(basis, out[n]) - volume_weights(basis) * along, out[n]);
  }
}

void advect_affine(const Basis& basis, Outputs out, Inputs in) {
  std::vector<const double*> arrays(in.begin(), in.end() - 1);
  std::array<Values, 9> metrics;
  for (std::size_t n = 0; n < metrics.size(); ++n) {
    metrics[n] = Values(in.back()[n], volume_weights(basis).size());
    arrays.push_back(&metrics[n][0]);
  }
  advect(basis, out, arrays);
}

void geometry(const Basis& basis, Outputs out, Inputs in) {
  const Geometry arrays = geometry_of(basis, triple_at(basis, in));
  const Words names =
      split("drdx dsdx dtdx drdy dsdy dtdy drdz dsdz dtdz jacinv B g11 g22 g33 g12 g13 g23", ' ');
  for (std::size_t n = 0; n < names.size(); ++n) store(arrays.at(names[n]), out[n]);
}

// The entry for a point is the energy of its own Lagrange polynomial, whose gradient is zero except
// on the three lines through the point.
void ax_diagonal(const Basis& basis, Outputs out, Inputs in) {
  const int n = basis.lx();
  const std::array strides{1, n, n * n};
  for (int p = 0; p < n * n * n; ++p) {
    std::map<int, std::array<double, 3>> gradient_at;
    for (int a = 0; a < 3; ++a) {
      const int own = p / strides[a] % n;
      for (int l = 0; l < n; ++l) gradient_at[p + (l - own) * strides[a]][a] = basis.d(l, own);
    }
    out[0][p] = 0;
    for (const auto& [q, slope] : gradient_at) {
      const auto [r, s, t] = slope;
      out[0][p] += in[0][q] * (in[1][q] * r * r + in[2][q] * s * s + in[3][q] * t * t +
                               2 * (in[4][q] * r * s + in[5][q] * r * t + in[6][q] * s * t));
    }
  }
}

void ax_affine(const Basis& basis, Outputs out, Inputs in) {
  Geometry factors;
  for (std::size_t n = 0; n < factor_names.size(); ++n)
    factors[factor_names[n]] = in[1][n] * volume_weights(basis);
  store(helmholtz_on(basis, factors, in[0], *in[2]), out[0]);
}

void ax_curved(const Basis& basis, Outputs out, Inputs in) {
  store(helmholtz_on(basis, geometry_of(basis, triple_at(basis, in.subspan(1))), in[0], *in[4]),
        out[0]);
}

}  // namespace semtune::core::reference
