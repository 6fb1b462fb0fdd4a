// Operators from nodes to nodes, in f64, on a box whose nodes are in lexicographic order. Times are
// medians in microseconds.
#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <random>

#include "box.hpp"
#include "timing.hpp"

namespace {

using semtune::Layout;
using semtune::Storage;
using Vector = semtune::Array<double>;

// Describes an operator with one field, one output and one array of stored values.
struct Problem {
  const char* name;
  const char* source;
  int flags, components, stored, extra_points;
};

constexpr Problem bp3_in_2d{"bp3", R"(
  inline void pointwise(const Node&, Output& f, Field u, const real (&q)[3]) {
    f.r = q[0] * u.r + q[2] * u.s;
    f.s = q[2] * u.r + q[1] * u.s;
  })", 0, 1, 3, 1};

constexpr const char* laplacian = R"(
  inline void pointwise(const Node&, Output& f, Field u, const real (&q)[6]) {
    f.r = dot(q[0], q[3], q[4], u.r, u.s, u.t);
    f.s = dot(q[3], q[1], q[5], u.r, u.s, u.t);
    f.t = dot(q[4], q[5], q[2], u.r, u.s, u.t);
  })";
constexpr Problem bp3{"bp3", laplacian, SEMTUNE_INDEPENDENT, 1, 6, 1};
constexpr Problem bp4{"bp4", laplacian, SEMTUNE_INDEPENDENT, 3, 6, 1};
constexpr Problem bp6{"bp6", laplacian, SEMTUNE_INDEPENDENT, 3, 6, 0};

// The tangent of a neo-Hookean solid. It stores the weight, the inverse Jacobian of the element,
// and the inverse of the deformation gradient.
constexpr Problem solid{"solid", R"(
  inline void pointwise(const Node&, Output (&f)[3], const Field (&u)[3], const real (&q)[19]) {
    const real* const to_x = q + 1;
    const real* const g = q + 10;
    real du[3][3], a[3][3], trace = 0;
    for (int n = 0; n < 9; ++n)
      du[n / 3][n % 3] = dot(u[n / 3].r, u[n / 3].s, u[n / 3].t, to_x[n % 3], to_x[3 + n % 3], to_x[6 + n % 3]);
    for (int n = 0; n < 9; ++n)
      a[n / 3][n % 3] = dot(g[n / 3 * 3], g[n / 3 * 3 + 1], g[n / 3 * 3 + 2], du[0][n % 3], du[1][n % 3], du[2][n % 3]);
    for (int i = 0; i < 3; ++i) trace += a[i][i];
    const real jacobian = dot(g[0], g[1], g[2], g[4] * g[8] - g[5] * g[7], g[5] * g[6] - g[3] * g[8], g[3] * g[7] - g[4] * g[6]);
    const real factor = 1 + 2 * log(2 + fabs(jacobian));
    for (int i = 0; i < 3; ++i) {
      real p[3];
      for (int j = 0; j < 3; ++j)
        p[j] = q[0] * (du[i][j] + factor * dot(a[j][0], a[j][1], a[j][2], g[i], g[3 + i], g[6 + i]) + 2 * trace * g[3 * j + i]);
      f[i].r = dot(p[0], p[1], p[2], to_x[0], to_x[1], to_x[2]);
      f[i].s = dot(p[0], p[1], p[2], to_x[3], to_x[4], to_x[5]);
      f[i].t = dot(p[0], p[1], p[2], to_x[6], to_x[7], to_x[8]);
    }
  })", 0, 3, 19, 0};

semtune::Options options_for(const Problem& problem, const Box& box, Layout of_vectors,
                             Layout of_stored) {
  const Storage vector = Storage().components(problem.components).layout(of_vectors);
  semtune::Operator op(problem.name, problem.source, problem.flags);
  op.output("f", semtune::Terms::flux | semtune::Terms::to_nodes, vector).per_node("u", vector);
  op.per_point("q", Storage().components(problem.stored).layout(of_stored));
  semtune::Options options = semtune::Options().op(op);
  return problem.extra_points > 0 ? options.lxd(box.lx + problem.extra_points) : options;
}

// Holds random arrays for one problem, which serve every layout.
class Timer {
 public:
  Timer(const Problem& problem, const Box& box)
      : problem_(problem),
        box_(box),
        numbering_(box.numbering()),
        owner_(
            semtune::tune_or_load(0, semtune::Options().op("scal").mode(semtune::Mode::no_tune))),
        f_(owner_, box.nodes * problem.components),
        u_(owner_, random_values(f_.size())),
        q_(owner_, random_values(box.elements * box.points(box.lx + problem.extra_points) *
                                 problem.stored)) {}

  void print(const char* label, Layout of_vectors, Layout of_stored, bool diagonal = false) {
    const semtune::Plan plan = semtune::tune_or_load(
        box_.lx, options_for(problem_, box_, of_vectors, of_stored)
                     .numbering(numbering_)
                     .assemble(diagonal ? semtune::Assemble::diagonal : semtune::Assemble::none));
    const double time = microseconds_of(plan, [&] {
      diagonal ? plan.apply(box_.elements, {f_}, {q_}) : plan.apply(box_.elements, {f_}, {u_, q_});
    });
    std::printf("%-5s dim %d lx %d %9ld nodes  %-22s %8.1f  %s\n", problem_.name, box_.dim, box_.lx,
                box_.nodes, label, time, plan.strategy().c_str());
    static_cast<void>(std::fflush(stdout));
  }

 private:
  static std::vector<double> random_values(std::size_t count) {
    std::minstd_rand engine(count);
    std::vector<double> values(count);
    for (double& value : values) value = 0.5 + 0x1p-31 * static_cast<double>(engine());
    return values;
  }

  const Problem& problem_;
  const Box& box_;
  semtune::Numbering numbering_;
  semtune::Plan owner_;
  Vector f_, u_, q_;
};

void time_layouts(const Problem& problem, const Box& box, bool with_diagonal) {
  Timer timer(problem, box);
  timer.print("by_component", Layout::by_component, Layout::by_component);
  timer.print("u, f interleaved", Layout::interleaved, Layout::by_component);
  timer.print("and q by_element", Layout::interleaved, Layout::by_element);
  timer.print("and q interleaved", Layout::interleaved, Layout::interleaved);
  if (with_diagonal) timer.print("diagonal", Layout::interleaved, Layout::by_component, true);
}

// The plan must be in the cache, from an earlier process, for its time to be that of a stored one.
void time_start(const Box& box) {
  const semtune::Device started;
  const auto memory = started.allocate(8);
  Clock::time_point start = Clock::now();
  const semtune::Numbering from_ids(box.lx, box.elements, box.node_of_point, semtune::Zero::node);
  const double of_ids = seconds_since(start);
  start = Clock::now();
  const semtune::Numbering numbering = box.numbering();
  const double of_nodes = seconds_since(start);
  std::printf("start lx %d %9ld nodes  from ids %.3f s, from nodes %.3f s", box.lx, box.nodes,
              of_ids, of_nodes);
  for (semtune::Options options :
       {options_for(bp3, box, {}, {}), options_for(solid, box, Layout::interleaved, {}),
        semtune::Options().op("gather_scatter")}) {
    start = Clock::now();
    const semtune::Plan plan = semtune::tune_or_load(box.lx, options.numbering(numbering));
    const bool is_stored = plan.json().find(R"("compiled":0)") != std::string::npos;
    std::printf(", %s plan %.3f s", is_stored ? "stored" : "new", seconds_since(start));
  }
  std::puts("");
}

}  // namespace

int main(int argc, char** argv) try {
  double nodes = 2401.0 * 2401;
  std::vector<int> flat;
  std::vector<int> layouts;
  std::vector<int> starts;
  std::vector<std::string> names{"bp4", "bp6", "solid"};
  bool with_diagonal = false;
  CLI::App app("Times operators on arrays as solvers keep them. Each part takes a list of lx.");
  app.add_option("--nodes", nodes, "about how many a mesh has")->check(CLI::Range(8.0, 5e7));
  app.add_option("--2d", flat, "BP3 in two dimensions")->check(CLI::Range(2, 23));
  app.add_option("--layouts", layouts, "three components in each layout")->check(CLI::Range(2, 23));
  app.add_option("--problems", names, "those of --layouts")
      ->check(CLI::IsMember(std::vector(names)));
  app.add_flag("--diagonal", with_diagonal, "their diagonals too");
  app.add_option("--start", starts,
                 "numberings, and plans for BP3, solid and gather_scatter; run it twice")
      ->check(CLI::Range(2, 23));
  CLI11_PARSE(app, argc, argv);
  for (const int lx : flat) Timer(bp3_in_2d, Box(lx, 2, nodes)).print("by_component", {}, {});
  for (const int lx : layouts) {
    const Box box(lx, 3, nodes);
    for (const Problem& problem : {bp4, bp6, solid}) {
      if (std::ranges::count(names, problem.name) > 0) time_layouts(problem, box, with_diagonal);
    }
  }
  for (const int lx : starts) time_start(Box(lx, 3, nodes));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
