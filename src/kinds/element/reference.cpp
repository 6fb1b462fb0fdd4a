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
  const Geometry geometry = geometry_of_corners(basis, in[1]);
  const Values h1(*in[2], geometry.at("B").size());
  std::vector<const double*> factors{&h1[0]};
  for (const char* name : {"g11", "g22", "g33", "g12", "g13", "g23"})
    factors.push_back(&geometry.at(name)[0]);
  store(helmholtz(basis, in[0], factors), out[0]);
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

}  // namespace semtune::core::reference
