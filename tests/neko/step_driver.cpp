// Calls the library as the Fortran module does, and compares each part with plain_step.hpp.
#include <iostream>
#include <set>

#include "kinds/element/basis.hpp"
#include "neko/driver.hpp"
#include "neko/plain_step.hpp"
#include "neko/step/fortran.hpp"

namespace mock_neko {
namespace {

using namespace semtune::neko;

// A second rank has a copy of the same problem, which it does not touch.
int ranks = 1;

Callbacks callbacks() {
  Callbacks all{
      .join =
          [](void* mesh, void* array, int values) {
            Arrays::current->write(
                array, static_cast<Mesh*>(mesh)->joined(Arrays::current->read(array, values)));
          },
      .mask =
          [](void* conditions, void* array) {
            const Values& mask = *static_cast<Values*>(conditions);
            Arrays::current->write(array, mask * Arrays::current->read(array, mask.size()));
          },
      .surface_flow =
          [](void* surface, const Three<void*>* flow, const Three<const void*>* velocity) {
            const Values& weight = *static_cast<Values*>(surface);
            for (int n = 0; n < 3; ++n) {
              Values values = Arrays::current->read(flow->at(n), weight.size());
              values[weight != 0.0] = Values(
                  weight * Arrays::current->read(velocity->at(n), weight.size()))[weight != 0.0];
              Arrays::current->write(flow->at(n), values);
            }
          }};
  if (ranks == 1) return all;
  all.sum_over_ranks = [](double* values, int count) {
    for (double& value : std::span(values, count)) value *= ranks;
  };
  return all;
}

Space space_of(Arrays& arrays, Coefficients& c) {
  Space space{.gather_scatter = &c.mesh,
              .mult = arrays.with(c.mult),
              .h1 = arrays.with(c.h1),
              .h2 = c.has_mass ? arrays.with(c.h2) : nullptr,
              .mass = arrays.with(c.mass),
              .inverse_mass = arrays.with(c.inverse_mass),
              .volume = ranks * c.volume,
              .lx = c.mesh.lx,
              .elements = Mesh::elements};
  const auto upload = [&](const Values& values) { return arrays.with(values); };
  std::ranges::transform(c.g, space.g.begin(), upload);
  std::ranges::transform(c.metrics, space.metrics.begin(), upload);
  return space;
}

Triple random_vector(Arrays& arrays, const Mesh& mesh) {
  return {arrays.random(mesh.size), arrays.random(mesh.size), arrays.random(mesh.size)};
}

template <class Pointer = const void*>
Three<Pointer> uploaded(Arrays& arrays, const Triple& vector) {
  return {arrays.with(vector[0]), arrays.with(vector[1]), arrays.with(vector[2])};
}

void call_advection(Arrays& arrays, const Mesh& mesh) {
  Coefficients fine(arrays, mesh.lx + 2, false);
  fine.basis = make_basis(BasisKind::gauss, fine.mesh.lx);
  const Space space = space_of(arrays, fine);
  const Values up = interpolation(mesh.lx, BasisKind::gauss, fine.mesh.lx);
  const Values down = transposed(up, fine.mesh.lx);
  const auto raised = [&](const Values& u) {
    return tensor_product({up, up, up}, fine.mesh.lx, u);
  };
  const Triple v = random_vector(arrays, mesh);
  const auto advected = [&](const Values& u) {
    const Values product =
        inner({raised(v[0]), raised(v[1]), raised(v[2])}, fine.weak_gradient(raised(u)));
    return tensor_product({down, down, down}, mesh.lx, product);
  };
  const Triple f = random_vector(arrays, mesh);
  const auto forces = uploaded<void*>(arrays, f);
  const auto velocity = uploaded(arrays, v);
  semtune_neko_advect(mesh.lx, &space, &forces, &velocity, nullptr);
  semtune_neko_advect(mesh.lx, &space, &forces, &velocity, arrays.with(f[1]));
  arrays.expect("the advection of a scalar", forces[0], f[0] - advected(v[0]) - advected(f[1]));
  for (const int n : {1, 2})
    arrays.expect("the advection", forces.at(n), f.at(n) - advected(v.at(n)));
}

void call_residuals(Arrays& arrays, Coefficients& c) {
  const Space space = space_of(arrays, c);
  const Values p = arrays.random(c.mesh.size);
  const Triple u = random_vector(arrays, c.mesh);
  const Triple extrapolated = random_vector(arrays, c.mesh);
  const Triple f = random_vector(arrays, c.mesh);
  Values symmetry = (1.0 - c.mesh.off_floor) * arrays.random(c.mesh.size);
  Values inflow = (1.0 - c.mesh.off_ceiling) * arrays.random(c.mesh.size);
  const PressureTerms terms{arrays.with(p),
                            uploaded(arrays, u),
                            uploaded(arrays, extrapolated),
                            uploaded(arrays, f),
                            &symmetry,
                            &inflow,
                            0.25,
                            1.5,
                            7};
  const auto residual = uploaded<void*>(arrays, f);
  semtune_neko_pressure_residual(&space, residual[0], &terms);
  arrays.expect("the pressure's residual", residual[0],
                plain_pressure_residual(c, p, u, extrapolated, f, symmetry, inflow, terms.mu,
                                        terms.rho, terms.time_factor));
  semtune_neko_velocity_residual(&space, &residual, &terms.velocity, terms.p, &terms.force);
  for (int n = 0; n < 3; ++n)
    arrays.expect("the velocity's residual", residual.at(n),
                  f.at(n) - c.helmholtz(u.at(n)) - c.weak_gradient(p).at(n));
}

// Returns the numbers of iterations.
std::set<int> call_solve(Arrays& arrays, Coefficients& c, const std::vector<double>& sizes,
                         int most_iterations) {
  const Solver solver{space_of(arrays, c), arrays.with(c.inverse_diagonal), 1e-2, most_iterations};
  std::vector<System> systems;
  std::vector<PlainSolution> wanted;
  for (const double size : sizes) {
    Values& mask = systems.size() == 1 ? c.mesh.off_ceiling : c.mesh.off_floor;
    const Values f = size * mask * c.mesh.joined(arrays.random(c.mesh.size));
    systems.push_back({.x = arrays.with(c.mass), .f = arrays.with(f), .conditions = &mask});
    wanted.push_back(plain_cg(c, f, mask, solver.tolerance, most_iterations));
  }
  semtune_neko_solve(&solver, static_cast<int>(systems.size()), systems.data());
  std::set<int> counts;
  for (std::size_t n = 0; n < systems.size(); ++n) {
    arrays.expect("a solution", systems[n].x, wanted[n].x);
    arrays.expect("the first residual", Values{systems[n].first_residual},
                  {wanted[n].first_residual});
    arrays.expect("the last residual", Values{systems[n].last_residual}, {wanted[n].last_residual});
    if (systems[n].iterations != wanted[n].iterations)
      throw std::runtime_error("the iteration counts differ");
    counts.insert(systems[n].iterations);
  }
  return counts;
}

void call_multigrid(Arrays& arrays) {
  Smoother fine(arrays, 4);
  Smoother middle(arrays, 3);
  Coefficients coarse(arrays, 2, false);
  const auto level_of = [&](Smoother& level) {
    return Level{space_of(arrays, level.c), &level.c.mesh.off_floor, &level.larger,
                 arrays.with(level.s),      arrays.with(level.d),    arrays.with(level.weight)};
  };
  // The coarse solve stops at its limit, and then by its tolerance before the host has looked.
  for (const auto& [tolerance, most_iterations] : {std::pair(1e-9, 2), {0.5, 12}}) {
    const Multigrid multigrid{level_of(fine),
                              level_of(middle),
                              {space_of(arrays, coarse), arrays.with(coarse.inverse_diagonal),
                               tolerance, most_iterations},
                              &coarse.mesh.off_floor};
    const Values r = fine.c.mesh.joined(arrays.random(fine.c.mesh.size));
    void* z = arrays.with(r);
    semtune_neko_precondition(&multigrid, z, arrays.with(r));
    arrays.expect("the multigrid", z,
                  plain_hsmg(fine, middle, coarse, r, tolerance, most_iterations));
  }
}

}  // namespace

void call_step(Precision precision) {
  Arrays arrays(precision);
  for (const int count : {1, 2}) {
    ranks = count;
    const Callbacks services = callbacks();
    semtune_neko_start(arrays.is_hip() ? 1 : 0, real_bytes(precision), &services);
    Coefficients c(arrays, 4, true);
    call_advection(arrays, c.mesh);
    call_residuals(arrays, c);
    if (call_solve(arrays, c, {100, 1e-4, 1}, 100).size() != 3)
      throw std::runtime_error("two systems stopped together");
    if (call_solve(arrays, c, {1, 0, 1}, 2) != std::set{0, 3})
      throw std::runtime_error("the limit was not reached");
    call_solve(arrays, c, {1}, 100);
    call_multigrid(arrays);
    std::cout << "ranks: " << ranks << '\n';
  }
}

}  // namespace mock_neko
