// Times CeedOperatorApply on semtune's resource and on libCEED's own. Times are medians in
// microseconds. libCEED's default handler ends the program on any error.
#include <ceed.h>
#include <semtune/semtune_ceed.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <random>

#include "box.hpp"
#include "timing.hpp"

namespace {

using Scalars = std::vector<CeedScalar>;

// Describes an operator from nodes to nodes.
struct Problem {
  std::string name;
  std::string function;  // a name in libCEED's gallery, or a path from its folder of examples
  int components;
  int extra_points;  // at Gauss points, or -1 to stay at the nodes
  bool has_values, has_gradients;
  std::vector<int> stored;  // the size of each input at the points
  int dim = 3;
};

const std::vector<Problem>& problems() {
  static const std::vector<Problem> all{
      {"solid",
       "solids/qfunctions/finite-strain-neo-hookean.h:ElasFSJacobian_NH",
       3,
       0,
       false,
       true,
       {10, 9}},
      {"flow",
       "fluids/qfunctions/newtonian.h:IJacobian_Newtonian_Prim",
       5,
       0,
       true,
       true,
       {10, 14}},
      {"bp1", "MassApply", 1, 1, true, false, {1}},
      {"bp2", "Vector3MassApply", 3, 1, true, false, {1}},
      {"bp3", "Poisson3DApply", 1, 1, false, true, {6}},
      {"bp4", "Vector3Poisson3DApply", 3, 1, false, true, {6}},
      {"bp5", "Poisson3DApply", 1, -1, false, true, {6}},
      {"bp6", "Vector3Poisson3DApply", 3, -1, false, true, {6}},
      {"bp3-2d", "Poisson2DApply", 1, 1, false, true, {3}, 2}};
  return all;
}

// The solid reads the first two numbers. The flow reads its gas from these, and then that it is
// implicit, in primitive variables, with SUPG and no damping layer.
struct Constants {
  std::array<CeedScalar, 17> numbers{0.3, 1, 1, 2.5, 3.5, 0, 0, 0.1, 1, 1, 1, 1, 1, 1, 0.1, 0, 10};
  std::array<std::int32_t, 4> choices{1, 1, 2, 0};
  std::array<CeedScalar, 4> damping{};
};

// Holds what the command line has said.
struct Choices {
  std::string backend = "cuda";
  std::string examples;
  double nodes = 2401.0 * 2401;
  std::vector<std::string> names;
  std::vector<int> orders{2, 3, 4, 5, 6, 8};
  bool with_shared = false;
  bool with_diagonal = false;
};

// Holds one problem on one resource.
class Run {
 public:
  Run(const std::string& resource, const Problem& problem, const Box& box, bool interleaves,
      const Choices& choices)
      : device_(semtune::Options().set("backend", choices.backend)) {
    std::vector<CeedInt> offsets(box.node_of_point.begin(), box.node_of_point.end());
    for (CeedInt& offset : offsets) offset *= interleaves ? problem.components : 1;
    const auto elements = static_cast<CeedInt>(box.elements);
    const int points = box.lx + std::max(0, problem.extra_points);
    CeedInit(resource.c_str(), &ceed_);
    CeedGetPreferredMemType(ceed_, &memory_);
    CeedElemRestriction nodes = nullptr;
    const Clock::time_point start = Clock::now();
    CeedElemRestrictionCreate(ceed_, elements, box.points(box.lx), problem.components,
                              interleaves ? 1 : static_cast<CeedInt>(box.nodes),
                              box.nodes * problem.components, CEED_MEM_HOST, CEED_COPY_VALUES,
                              offsets.data(), &nodes);
    restriction_seconds = seconds_since(start);
    CeedBasis basis = nullptr;
    CeedBasisCreateTensorH1Lagrange(ceed_, box.dim, problem.components, box.lx, points,
                                    problem.extra_points >= 0 ? CEED_GAUSS : CEED_GAUSS_LOBATTO,
                                    &basis);
    CeedQFunction function = function_of(problem, choices.examples);
    CeedOperatorCreate(ceed_, function, nullptr, nullptr, &op_);
    set_fields(function, nodes, basis, elements, box.points(points));
    u_ = filled(box.nodes * problem.components);
    f_ = filled(box.nodes * problem.components);
    CeedQFunctionDestroy(&function);
    CeedBasisDestroy(&basis);
    CeedElemRestrictionDestroy(&nodes);

    device_.synchronize();
    const Clock::time_point first = Clock::now();
    apply();
    device_.synchronize();
    first_seconds = seconds_since(first);
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() {
    CeedVectorDestroy(&u_);
    CeedVectorDestroy(&f_);
    CeedOperatorDestroy(&op_);
    CeedDestroy(&ceed_);
  }

  void apply() { CeedOperatorApply(op_, u_, f_, CEED_REQUEST_IMMEDIATE); }
  double time_of_apply(int calls = 15) {
    return microseconds_of(device_, [&] { apply(); }, calls);
  }
  double time_of_diagonal() {
    return microseconds_of(
        device_, [&] { CeedOperatorLinearAssembleDiagonal(op_, f_, CEED_REQUEST_IMMEDIATE); }, 4);
  }

  Scalars result() {
    CeedSize length = 0;
    const CeedScalar* values = nullptr;
    CeedVectorGetLength(f_, &length);
    CeedVectorGetArrayRead(f_, CEED_MEM_HOST, &values);
    Scalars copy(values, values + length);
    CeedVectorRestoreArrayRead(f_, &values);
    return copy;
  }

  double restriction_seconds, first_seconds;

 private:
  CeedQFunction function_of(const Problem& problem, const std::string& examples) {
    CeedQFunction function = nullptr;
    if (problem.function.find(':') == std::string::npos) {
      CeedQFunctionCreateInteriorByName(ceed_, problem.function.c_str(), &function);
      return function;
    }
    CeedQFunctionCreateInterior(ceed_, 1, nullptr, (examples + "/" + problem.function).c_str(),
                                &function);
    if (problem.has_values)
      CeedQFunctionAddInput(function, "u", problem.components, CEED_EVAL_INTERP);
    CeedQFunctionAddInput(function, "du", 3 * problem.components, CEED_EVAL_GRAD);
    CeedQFunctionAddInput(function, "geometry", problem.stored[0], CEED_EVAL_NONE);
    CeedQFunctionAddInput(function, "state", problem.stored[1], CEED_EVAL_NONE);
    if (problem.has_values)
      CeedQFunctionAddOutput(function, "v", problem.components, CEED_EVAL_INTERP);
    CeedQFunctionAddOutput(function, "dv", 3 * problem.components, CEED_EVAL_GRAD);
    Constants constants;
    CeedQFunctionContext context = nullptr;
    CeedQFunctionContextCreate(ceed_, &context);
    CeedQFunctionContextSetData(context, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof constants,
                                &constants);
    CeedQFunctionSetContext(function, context);
    CeedQFunctionContextDestroy(&context);
    return function;
  }

  void set_fields(CeedQFunction function, CeedElemRestriction nodes, CeedBasis basis,
                  CeedInt elements, int points) {
    CeedInt inputs = 0;
    CeedInt outputs = 0;
    CeedQFunctionField* in = nullptr;
    CeedQFunctionField* out = nullptr;
    CeedQFunctionGetFields(function, &inputs, &in, &outputs, &out);
    for (int n = 0; n < inputs + outputs; ++n) {
      CeedQFunctionField field = n < inputs ? in[n] : out[n - inputs];
      std::conditional_t<CEED_VERSION_GE(0, 13, 0), const char*, char*> name = nullptr;
      CeedInt size = 0;
      CeedEvalMode mode{};
      CeedQFunctionFieldGetName(field, &name);
      CeedQFunctionFieldGetSize(field, &size);
      CeedQFunctionFieldGetEvalMode(field, &mode);
      if (mode != CEED_EVAL_NONE) {
        CeedOperatorSetField(op_, name, nodes, basis, CEED_VECTOR_ACTIVE);
        continue;
      }
      const CeedSize length = CeedSize{elements} * points * size;
      CeedElemRestriction at_points = nullptr;
      CeedElemRestrictionCreateStrided(ceed_, elements, points, size, length, CEED_STRIDES_BACKEND,
                                       &at_points);
      CeedVector stored = filled(length);
      CeedOperatorSetField(op_, name, at_points, CEED_BASIS_NONE, stored);
      CeedVectorDestroy(&stored);
      CeedElemRestrictionDestroy(&at_points);
    }
  }

  // The values are small and positive, so that they are a possible strain or state. Copies of a few
  // fill the vector sooner than the host could.
  CeedVector filled(CeedSize length) {
    std::minstd_rand engine(length);
    Scalars values(std::min<CeedSize>(length, 100003));
    for (CeedScalar& value : values)
      value = static_cast<CeedScalar>(0.05 + 0.1 * 0x1p-31 * static_cast<double>(engine()));
    CeedVector vector = nullptr;
    CeedScalar* array = nullptr;
    CeedVectorCreate(ceed_, length, &vector);
    CeedVectorGetArrayWrite(vector, memory_, &array);
    device_.copy(array, values.data(), values.size() * sizeof *array,
                 semtune::Direction::to_device);
    for (CeedSize done = std::ssize(values); done < length; done *= 2)
      device_.copy(array + done, array, std::min(done, length - done) * sizeof *array,
                   semtune::Direction::within_device);
    device_.synchronize();
    CeedVectorRestoreArray(vector, &array);
    return vector;
  }

  semtune::Device device_;
  Ceed ceed_ = nullptr;
  CeedMemType memory_{};
  CeedOperator op_ = nullptr;
  CeedVector u_ = nullptr, f_ = nullptr;
};

double relative_difference(const Scalars& one, const Scalars& other) {
  double squares = 0;
  double norm = 0;
  for (std::size_t n = 0; n < one.size(); ++n) {
    squares += (one[n] - other[n]) * (one[n] - other[n]);
    norm += other[n] * other[n];
  }
  return std::sqrt(squares / norm);
}

// Ours has the components interleaved, and the peer the better of that and the other layout.
void compare(const Problem& problem, int lx, const Choices& choices) {
  const bool is_cpu = choices.backend == "cpu";
  const std::string root = is_cpu ? "/cpu/self/" : "/gpu/" + choices.backend + "/";
  const std::string peer = root + (is_cpu ? "opt/blocked" : "gen");
  const Box box(lx, problem.dim, choices.nodes);
  std::optional<Run> run(std::in_place, root + "semtune", problem, box, true, choices);
  const Scalars first = run->result();
  const double ours = run->time_of_apply();
  const std::string_view bits(reinterpret_cast<const char*>(first.data()),
                              first.size() * sizeof first[0]);
  std::printf("%-6s P %d  semtune %7.1f (start %.2f + %.2f s) bits %04zx %s", problem.name.c_str(),
              lx, ours, run->restriction_seconds, run->first_seconds,
              std::hash<std::string_view>()(bits) & 0xffffU,
              run->result() == first ? "stay" : "VARY");
  if (choices.with_diagonal) std::printf("  diagonal %.1f applies", run->time_of_diagonal() / ours);

  run.emplace(peer, problem, box, true, choices);
  double theirs = run->time_of_apply(5);
  std::printf("  peer (start %.2f + %.2f s, differs by %.0e)", run->restriction_seconds,
              run->first_seconds, relative_difference(first, run->result()));
  if (problem.components > 1)
    theirs = std::min(theirs, run.emplace(peer, problem, box, false, choices).time_of_apply(5));
  std::printf(" %7.1f  x%.2f", theirs, theirs / ours);
  if (choices.with_shared)
    std::printf("  shared x%.1f",
                run.emplace(root + "shared", problem, box, true, choices).time_of_apply(2) / ours);
  std::puts("");
  static_cast<void>(std::fflush(stdout));
}

}  // namespace

int main(int argc, char** argv) try {
  Choices choices;
  std::vector<std::string> known;
  for (const Problem& problem : problems()) known.push_back(problem.name);
  CLI::App app("Times operators through libCEED, beside its back end gen, or on the CPU opt.");
  app.add_option("problems", choices.names)->required()->check(CLI::IsMember(known));
  app.add_option("--backend", choices.backend)->check(CLI::IsMember({"hip", "cuda", "cpu"}));
  app.add_option("--orders", choices.orders, "the nodes along each direction, P")
      ->check(CLI::Range(2, 23));
  app.add_option("--nodes", choices.nodes, "about how many a mesh has")
      ->check(CLI::Range(8.0, 1e7));
  app.add_option("--examples", choices.examples,
                 "libCEED's folder of them, for solid and flow on a GPU")
      ->check(CLI::ExistingDirectory);
  app.add_flag("--shared", choices.with_shared, "the back end shared too");
  app.add_flag("--diagonal", choices.with_diagonal, "our diagonal too");
  CLI11_PARSE(app, argc, argv);
  semtune_ceed_register();
  for (const std::string& name : choices.names) {
    const Problem& problem = *std::ranges::find(problems(), name, &Problem::name);
    if (problem.stored.size() > 1 && (choices.examples.empty() || choices.backend == "cpu"))
      throw std::runtime_error(name + " needs --examples and a GPU");
    for (const int lx : choices.orders) compare(problem, lx, choices);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
