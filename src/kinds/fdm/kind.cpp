#include "kinds/fdm/kind.hpp"

#include "kinds/element/tensor.hpp"
#include "kinds/element/test_data.hpp"
#include "kinds/knobs.hpp"
#include "kinds/pointwise/indexed_test_data.hpp"
#include "kinds/source.hpp"
#include "with_host/row_layout.h"

namespace semtune::core {
namespace {

int team_of(const Problem& problem, const Strategy& strategy) {
  return kernel::covering(problem.lx() * problem.lx(), strategy["lines"]);
}

Schedule fdm_schedule(const Problem& problem, const Target& target, const Strategy& strategy) {
  if (!target.is_gpu()) return {};
  const kernel::FdmLayout layout{{problem.lx(), problem.lx(), problem.real_bytes()},
                                 strategy["planes"]};
  const int eb = strategy["eb"];
  return {.threads = eb * team_of(problem, strategy),
          .shared_bytes = eb * layout.bytes,
          .launches = {{.elements = eb}}};
}

// Gives up elements per block, and then planes, until the strategy fits. The default then does so
// on every chip, at every lx.
Strategy within_shared_memory(const Problem& problem, const Target& target, Strategy strategy) {
  for (int slabs = 2; slabs <= problem.lx();) {
    if (fdm_schedule(problem, target, strategy).shared_bytes <= target.max_shared_bytes) break;
    if (strategy["eb"] > 1) {
      --strategy.knobs["eb"];
    } else {
      strategy.knobs["planes"] = kernel::covering(problem.lx(), slabs++);
    }
  }
  return strategy;
}

bool fit_fdm(const Problem& problem, const Target& target, Seed& seed) {
  if (const auto threads = seed.take("threads"))
    seed.strategy.knobs["eb"] = std::max(1, *threads / team_of(problem, seed.strategy));
  seed.strategy = within_shared_memory(problem, target, seed.strategy);
  // A thread holds two sets of lines at a time.
  const int registers = 2 * seed.strategy["lines"] * problem.lx() * problem.real_bytes() / 4 + 20;
  return !seed.aims.contains("registers") || registers <= seed.aims["registers"];
}

Family fdm_family() {
  return {.name = "fdm",
          .file = "fdm/families/fdm.h",
          .runs_on = RunsOn::both,
          .knobs = {only_on_gpus(eb_knob()),
                    only_on_gpus({.name = "lines", .default_value = 1, .least = 1, .most = 4}),
                    only_on_gpus({.name = "planes", .most = max_lx}),
                    only_on_nvidia({.name = "relay"}), only_on_nvidia({.name = "wide"}),
                    only_on_gpus({.name = "evict"}), occupancy_knob(), address_knob(), once_knob()},
          .common_order = CommonOrder::always(),
          .schedule = fdm_schedule,
          .fit = fit_fdm};
}

class FdmProblem final : public Problem {
 public:
  FdmProblem(int lx, const ProblemSpec& spec) {
    if (spec.lxd.value_or(0) > 0 || spec.own.interpolation)
      fail(SEMTUNE_BAD_ARGUMENT, "fdm works only at the nodes, so it cannot take lxd");
    name = arrays_.name = "fdm";
    precision = spec.precision;
    parameters.integers["lx"] = lx;
    workload.points_per_element = lx * lx * lx;
    families = group_of("fdm");
    parameter_macros = macro("NODES_1D", lx) + macro("POINTS_1D", lx);
    arrays_.outputs = {{.name = "e", .role = Role::write, .terms = Terms::direct}};
    arrays_.inputs = {
        {.name = "r"}, ArraySpec::table("s", Domain::element, 6 * lx * lx), {.name = "d"}};
    arrays_.inputs[0].range = arrays_.inputs[1].range = {.least = -1, .most = 1};
    add_array(arrays_.outputs.front());
    for (const ArraySpec& input : arrays_.inputs) add_array(input);
    if (spec.element_list == Switch::on) add_element_list();
  }

  [[nodiscard]] Strategy default_strategy(const Target& target) const override {
    return within_shared_memory(*this, target, make_strategy("fdm"));
  }

  // An element operator with the same arrays has all that is needed of test data.
  [[nodiscard]] std::unique_ptr<TestData> make_test_data(
      const BuildTools& /*tools*/) const override {
    const ElementProblem alike({arrays_}, precision, make_basis(PointRule::gll, lx()));
    auto data = make_element_test_data(alike, reference::fdm, signature.lists_elements ? 1 : 0);
    if (!signature.lists_elements) return data;
    return make_indexed_test_data({arrays_, signature}, std::move(data));
  }

 private:
  Declaration arrays_;
};

}  // namespace

void reference::fdm(const Basis& basis, Outputs out, Inputs in) {
  const int n = basis.lx();
  const std::size_t size = n * n;
  std::array box{n, n, n};
  Values values = values_at(basis, in[0]);
  for (const int half : {1, 0}) {
    for (int a = 0; a < 3; ++a)
      values = matrix_along(a, {in[1] + size * (half + 2 * a), size}, n, values, box);
    if (half == 1) values *= values_at(basis, in[2]);
  }
  store(values, out[0]);
}

Kind fdm_kind() {
  const auto make_problem = [](int lx, const ProblemSpec& spec) {
    return std::make_shared<const FdmProblem>(lx, spec);
  };
  return {.operators = {{.name = "fdm", .refuses_lxd = true, .make_problem = make_problem}},
          .groups = {{fdm_family()}}};
}

}  // namespace semtune::core
