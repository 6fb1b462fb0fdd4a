#include "adapters/neko/step/plain_step.hpp"

#include "kinds/element/basis.hpp"

namespace mock_neko {
namespace {

std::vector<Values> followed_by(std::vector<Values> first, const std::vector<Values>& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

Values moved(const Values& matrix, int to, const Values& u) {
  return tensor_product({matrix, matrix, matrix}, to, u);
}

}  // namespace

Coefficients::Coefficients(int lx, PointRule rule)
    : mesh(lx), basis(make_basis(rule, lx)), h2(mesh.size) {
  const auto random = [&](double least, double most) {
    Values values = arrays().random(mesh.size, least, most);
    for (std::size_t q = 0; q < mesh.size && is_affine; ++q) values[q] = values[q - q % cubed(lx)];
    return values;
  };
  Values w3(mesh.size);
  for (int e = 0; e < Mesh::elements; ++e)
    w3[std::slice(e * cubed(lx), cubed(lx), 1)] = volume_weights(basis);
  mult = 1.0 / mesh.joined(Values(1, mesh.size));
  h1 = random(0.5, 1.5);
  jacobian = random(0.5, 1.5);
  mass = jacobian * w3;
  inverse_mass = 1.0 / mesh.joined(mass);
  for (int n = 0; n < 6; ++n) g.emplace_back(w3 * (n < 3 ? random(1, 1.5) : random(-0.2, 0.2)));
  for (int n = 0; n < 9; ++n) metrics.push_back(random(-1, 1));
  volume = state.ranks * mass.sum();
}

Values Coefficients::inverse_diagonal() const {
  const Values diagonal =
      on_elements(reference::ax_diagonal, basis, Mesh::elements, {mass}, followed_by({h1}, g))[0];
  return 1.0 / mesh.joined(diagonal + h2 * mass);
}

Values Coefficients::helmholtz(const Values& u) const {
  return on_elements(reference::ax_helm, basis, Mesh::elements, {u}, followed_by({u, h1}, g))[0] +
         h2 * mass * u;
}

Triple Coefficients::weak_gradient(const Values& u) const {
  const auto all =
      on_elements(reference::opgrad, basis, Mesh::elements, {u, u, u}, followed_by({u}, metrics));
  return {all[0], all[1], all[2]};
}

Triple Coefficients::mean_curl(const Triple& u) const {
  const auto derivative = [&](int component, std::size_t by) {
    const Values& field = u.at(component);
    return on_elements(
        reference::dudxyz, basis, Mesh::elements, {field},
        {field, metrics[3 * by], metrics[3 * by + 1], metrics[3 * by + 2], 1.0 / jacobian})[0];
  };
  Triple curl;
  for (int n = 0; n < 3; ++n) {
    const int next = (n + 1) % 3;
    const int last = (n + 2) % 3;
    curl.at(n) =
        inverse_mass * mesh.joined(mass * (derivative(last, next) - derivative(next, last)));
  }
  return curl;
}

Values plain_advection(const Coefficients& fine, int lx, const Triple& velocity, const Values& u) {
  const int lxd = fine.mesh.lx;
  const Values up = interpolation(lx, PointRule::gauss, lxd);
  const auto raised = [&](const Values& values) { return moved(up, lxd, values); };
  return moved(transposed(up, lxd), lx,
               inner({raised(velocity[0]), raised(velocity[1]), raised(velocity[2])},
                     fine.weak_gradient(raised(u))));
}

PlainSolution plain_cg(const Coefficients& c, const Values& f, const Values& mask, double tolerance,
                       int most_iterations) {
  const auto inner = [&](const Values& a, const Values& b) {
    return state.ranks * (a * c.mult * b).sum();
  };
  const Values inverse_diagonal = c.inverse_diagonal();
  Values r = f;
  Values p(f.size());
  const double first = std::sqrt(inner(r, r) / c.volume);
  PlainSolution solution{Values(f.size()), first, first, 0};
  if (first == 0) return solution;
  double rz = 1;
  for (solution.iterations = 1; solution.iterations <= most_iterations; ++solution.iterations) {
    const Values z = inverse_diagonal * r;
    const double rz_before = std::exchange(rz, inner(r, z));
    p = z + rz / rz_before * p;
    const Values w = mask * c.mesh.joined(c.helmholtz(p));
    const double alpha = rz / inner(w, p);
    solution.x += alpha * p;
    r -= alpha * w;
    solution.last_residual = std::sqrt(inner(r, r) / c.volume);
    if (solution.last_residual < tolerance) break;
  }
  return solution;
}

Smoother::Smoother(int lx)
    : c(lx),
      larger(lx + 2),
      s(arrays().random(larger.size / larger.lx * 6, -0.5, 0.5)),
      d(arrays().random(larger.size)),
      weight(arrays().random(c.mesh.size)) {}

Values Smoother::smoothed(const Values& r) const {
  const int n = larger.lx;
  Values one = extended(c.mesh.lx, r);
  extrude(n, one, 0, 0, one, 2, 1);
  one = larger.joined(one);
  extrude(n, one, 0, 1, one, 2, -1);
  Values other = fdm(n, one, s, d);
  extrude(n, one, 0, 0, other, 0, 1);
  other = larger.joined(other);
  extrude(n, other, 0, 1, one, 0, -1);
  extrude(n, other, 2, 1, other, 0, 1);
  return weight * c.mesh.off_floor * c.mesh.joined(stripped(c.mesh.lx, other));
}

Values plain_hsmg(const Smoother& fine, const Smoother& middle, const Coefficients& coarse,
                  const Values& r, double tolerance, int most_iterations) {
  const Mesh& top = fine.c.mesh;
  const Mesh& mid = middle.c.mesh;
  const Mesh& low = coarse.mesh;
  const Values masked = top.off_floor * r;
  const Values to_top = interpolation(mid.lx, PointRule::gll, top.lx);
  const Values to_mid = interpolation(low.lx, PointRule::gll, mid.lx);
  const Values mid_r =
      mid.off_floor * mid.joined(moved(transposed(to_top, top.lx), mid.lx, masked * fine.c.mult));
  const Values low_r =
      low.off_floor * low.joined(moved(transposed(to_mid, mid.lx), low.lx, mid_r * middle.c.mult));
  const Values low_e = plain_cg(coarse, low_r, low.off_floor, tolerance, most_iterations).x;
  const Values mid_e = middle.smoothed(mid_r) + moved(to_mid, mid.lx, low_e);
  return fine.c.mult * top.joined(fine.smoothed(masked) + moved(to_top, top.lx, mid_e));
}

Values plain_pressure_residual(const Coefficients& c, const Values& p, const Triple& u,
                               const Triple& extrapolated, const Triple& f, const Values& symmetry,
                               const Values& inflow, double mu, double rho, double time_factor) {
  const Triple curl = c.mean_curl(c.mean_curl(extrapolated));
  Coefficients laplacian = c;
  laplacian.h2 = 0;
  laplacian.h1 = 1 / rho;
  Values residual = -laplacian.helmholtz(p);
  for (std::size_t n = 0; n < 3; ++n) {
    const Values a = c.inverse_mass * c.mesh.joined(f.at(n) / rho - mu / rho * curl.at(n) * c.mass);
    residual += on_elements(reference::cdtp, c.basis, Mesh::elements, {a},
                            {a, c.metrics[3 * n], c.metrics[3 * n + 1], c.metrics[3 * n + 2]})[0];
    residual -= symmetry * a + time_factor * inflow * u.at(n);
  }
  return residual;
}

}  // namespace mock_neko
