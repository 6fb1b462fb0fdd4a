// The CEED bake-off problems on the public interface, in f64, on a deformed periodic box whose
// numbering is made from its ids like any other. Times are medians in microseconds.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>

#include "poisson_problem.hpp"
#include "timing.hpp"

namespace {

semtune::Operator laplacian() {
  return semtune::Operator("laplacian", R"(
    inline void pointwise(const Node&, Output& w, Field p, real g11, real g22, real g33, real g12,
                          real g13, real g23) {
      w.r = dot(g11, g12, g13, p.r, p.s, p.t);
      w.s = dot(g12, g22, g23, p.r, p.s, p.t);
      w.t = dot(g13, g23, g33, p.r, p.s, p.t);
    })")
      .output("w", semtune::Terms::flux)
      .per_node("p")
      .per_point("g11")
      .per_point("g22")
      .per_point("g33")
      .per_point("g12")
      .per_point("g13")
      .per_point("g23");
}

semtune::Operator mass_from_nodes() {
  return semtune::Operator("mass_from_nodes",
                           "inline void pointwise(const Node&, Output& w, Field p, real b) { "
                           "w.direct = b * p.value; }")
      .output("w", semtune::Terms::direct)
      .per_node("p")
      .per_point("b");
}

semtune::Operator affine_laplacian_with_energy() {
  return semtune::Operator("affine_laplacian_with_energy", R"(
    inline void pointwise(const Node& node, Output& w, double& pw, Field p, const real* g) {
      w.r = node.w3 * dot(g[0], g[3], g[4], p.r, p.s, p.t);
      w.s = node.w3 * dot(g[3], g[1], g[5], p.r, p.s, p.t);
      w.t = node.w3 * dot(g[4], g[5], g[2], p.r, p.s, p.t);
      pw = dot(w.r, w.s, w.t, p.r, p.s, p.t);
    })")
      .output("w", semtune::Terms::flux)
      .output("pw", semtune::Terms::sum)
      .per_node("p")
      .per_element("g", 6);
}

// Times the problems on one mesh.
class BakeOff {
 public:
  BakeOff(const DeformedBox& box, const semtune::Numbering& numbering)
      : box_(box),
        numbering_(numbering),
        problem_(box, numbering),
        gather_(plan_for(semtune::Options().op("gather"))),
        u_(gather_, problem_.exact),
        result_(gather_, numbering.nodes()),
        w_(gather_, box.ids.size()) {}

  double bp5() {
    const semtune::Plan plan = plan_for(semtune::Options().op(laplacian()));
    return from_nodes_to_nodes([&, &g = problem_.g] {
      plan.apply(box_.elements, {w_}, {u_, g[0], g[1], g[2], g[3], g[4], g[5]});
    });
  }

  // BP1 and BP3 are evaluated on one more Gauss point than there are nodes.
  std::pair<double, double> bp1_and_bp3() {
    const int lxd = box_.lx + 1;
    std::vector<Vector> a;
    a.reserve(17);
    for (int n = 0; n < 17; ++n) a.emplace_back(gather_, box_.elements * lxd * lxd * lxd);
    const auto& [x, y, z] = box_.coordinates;
    plan_for(semtune::Options().op("geometry").lxd(lxd).mode(semtune::Mode::no_tune))
        .apply(box_.elements,
               {a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12],
                a[13], a[14], a[15], a[16]},
               {Vector(gather_, x), Vector(gather_, y), Vector(gather_, z)});
    const semtune::Plan mass = plan_for(semtune::Options().op(mass_from_nodes()).lxd(lxd));
    const semtune::Plan stiffness = plan_for(semtune::Options().op(laplacian()).lxd(lxd));
    return {from_nodes_to_nodes([&] { mass.apply(box_.elements, {w_}, {u_, a[10]}); }),
            from_nodes_to_nodes([&] {
              stiffness.apply(box_.elements, {w_}, {u_, a[11], a[12], a[13], a[14], a[15], a[16]});
            })};
  }

  double iteration() {
    const semtune::Plan plan = plan_for(semtune::Options().op(laplacian_with_energy()));
    return iteration_with(
        [&, &g = problem_.g](const Vector& p, Vector& w, double* pw, void* stream) {
          plan.apply(box_.elements, {w, pw}, {p, g[0], g[1], g[2], g[3], g[4], g[5]}, stream);
        });
  }

  // The elements are sheared cubes here, whose geometry is six constants each.
  double straight_sided_iteration() {
    const semtune::Plan plan = plan_for(semtune::Options().op(affine_laplacian_with_energy()));
    std::vector<double> constants(6 * box_.elements);
    for (std::size_t n = 0; n < constants.size(); ++n) constants[n] = n % 6 < 3 ? 1 : 0.1;
    const Vector g(plan, constants);
    return iteration_with([&](const Vector& p, Vector& w, double* pw, void* stream) {
      plan.apply(box_.elements, {w, pw}, {p, g}, stream);
    });
  }

  // The values are so small at first that they stay finite, though each call multiplies them.
  double gather_scatter() {
    const semtune::Plan plan = plan_for(semtune::Options().op("gather_scatter"));
    std::vector<double> values = box_.coordinates[0];
    for (double& value : values) value *= 1e-200;
    w_.assign(values);
    return microseconds_of(plan, [&] { plan.apply(box_.elements, {w_}, {}); });
  }

 private:
  [[nodiscard]] semtune::Plan plan_for(semtune::Options options) const {
    return semtune::tune_or_load(box_.lx, options.numbering(numbering_).elements(box_.elements));
  }

  double from_nodes_to_nodes(const std::function<void()>& to_points) {
    return microseconds_of(gather_, [&] {
      to_points();
      gather_.apply(box_.elements, {result_}, {w_});
    });
  }

  // A periodic problem needs the solution to be given at one node.
  double iteration_with(const ConjugateGradients::Matrix& matrix) {
    problem_.inverse_diagonal[0] = problem_.scaled_load[0] = 0;
    ConjugateGradients solver(numbering_, box_.lx, box_.elements, problem_.inverse_diagonal,
                              matrix);
    // With this tolerance no iteration that is timed finds its work done.
    solver.start(problem_.guess, problem_.scaled_load, 0x1p-300);
    const double time = microseconds_of(gather_, [&] { solver.iterate_twice(); }) / 2;
    if (!std::isfinite(solver.residual()))
      throw std::runtime_error("the iteration has broken down");
    return time;
  }

  const DeformedBox& box_;
  const semtune::Numbering& numbering_;
  PoissonProblem problem_;
  semtune::Plan gather_;
  Vector u_, result_, w_;
};

void print_row(int lx, int across, bool shuffled) {
  std::vector<int> cells(across * across * across);
  std::iota(cells.begin(), cells.end(), 0);
  if (shuffled) std::ranges::shuffle(cells, std::mt19937(across));
  const DeformedBox box(lx, across, cells, true);
  const Clock::time_point start = Clock::now();
  const semtune::Numbering numbering(lx, box.elements, box.ids);
  const double numbering_seconds = seconds_since(start);

  BakeOff bake_off(box, numbering);
  const auto [bp1, bp3] = bake_off.bp1_and_bp3();
  std::printf("%2d %8zu %8s %7.0f %7.0f %7.0f %7.0f %11.0f %14.1f %11.2f\n", lx, cells.size(),
              shuffled ? "random" : "in order", bp1, bp3, bake_off.bp5(), bake_off.iteration(),
              bake_off.straight_sided_iteration(), bake_off.gather_scatter(), numbering_seconds);
  static_cast<void>(std::fflush(stdout));
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<int> meshes{4, 64, 6, 43, 8, 32, 10, 26, 12, 21, 8, 16};
  std::vector<bool> orders{false, true};
  CLI::App app("Times BP1, BP3, BP5, a CG iteration and gather_scatter.");
  app.add_option("--meshes", meshes, "pairs of lx and the elements along a side")
      ->check(CLI::Range(2, 256));
  app.add_option("--shuffled", orders,
                 "0 for the elements in order, 1 for a random order; both unless given");
  CLI11_PARSE(app, argc, argv);
  if (meshes.size() % 2 != 0) throw std::runtime_error("--meshes takes pairs of numbers");
  std::puts(
      "lx elements    order     BP1     BP3     BP5      CG straight CG gather_scatter "
      "numbering/s");
  for (std::size_t n = 0; n < meshes.size(); n += 2) {
    for (const bool shuffled : orders) print_row(meshes[n], meshes[n + 1], shuffled);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
