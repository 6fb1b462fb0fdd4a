#include <thread>

#include "adapters/neko/driver/scenes.hpp"
#include "kinds/element/test_data.hpp"
#include "kinds/registry.hpp"

namespace mock_neko {
namespace {

std::map<std::string, std::string> contents_of(const ElementProblem& problem,
                                               const TestData& sample, bool mixed) {
  const std::size_t n = problem.lx();
  const Values d(problem.basis.derivative.data(), n * n);
  std::map<std::string, std::string> contents{
      {"w3", arrays().bytes(volume_weights(problem.basis))}};
  for (const std::string name : {"dx", "dy", "dz"}) {
    contents[name] = arrays().bytes(mixed && name == "dz" ? Values(2.0 * d) : d);
    contents[name + "t"] = arrays().bytes(transposed(d, n));
  }
  const std::vector<ArraySpec>& all = problem.signature.arrays;
  for (std::size_t a = 0; a < all.size(); ++a) {
    contents[all[a].name] = sample.contents(a);
    contents[all[a].name].resize(all[a].bytes_for(sample.distinct_elements()), '\xff');
  }
  return contents;
}

void call_element_operator(const ElementEntry& entry, const ElementProblem& problem, bool mixed) {
  const auto sample = make_element_test_data(problem, problem.op.reference);
  std::map<std::string, std::string> contents = contents_of(problem, *sample, mixed);
  int elements = 0;
  const int gdim = 3;
  const int lx = problem.lx();
  std::map<std::string, const void*> given{{"nelv", &elements}, {"gdim", &gdim}, {"lx", &lx}};
  Arguments arguments{};
  std::ranges::transform(entry.arguments, arguments.begin(), [&](const std::string& name) {
    return given.contains(name) ? given[name]
                                : given[name] = arrays().with_bytes(contents.at(name));
  });
  call(entry.name, arguments);
  elements = static_cast<int>(sample->distinct_elements());
  // The adapter reads the matrices when they are new, and again in the next eight calls.
  const bool counts_waits = entry.name == "dudxyz";
  for (int n = 0; n < (counts_waits ? 9 : 1); ++n) call(entry.name, arguments);
  if (counts_waits) {
    const long waits = arrays().waits_of_adapter();
    std::jthread([&] { call(entry.name, arguments); }).join();
    require(arrays().waits_of_adapter() == waits, "it waited for matrices that it knows");
  }
  require(arrays().latest_launch_was_on(glb_cmd_queue), "it was not launched on Neko's stream");

  std::vector<std::string_view> outputs;
  for (const ArraySpec& output : problem.signature.outputs()) {
    std::string& bytes = contents[output.name];
    arrays().copy(bytes.data(), given[output.name], bytes.size(), Direction::to_host);
    outputs.emplace_back(bytes);
  }
  const Verdict verdict = sample->judge(sample->arrange(sample->distinct_elements()), outputs);
  require(verdict.ok(), problem.title() + ": " + verdict.fault);
}

}  // namespace

void call_element_operators(const Words& arguments) {
  const int lx = std::stoi(arguments.at(0));
  for (const ElementEntry& entry : element_entries()) {
    if (arguments.at(1) != "all" && arguments.at(1) != entry.op) continue;
    for (const std::string& basis : std::span(arguments).subspan(2)) {
      Basis matrices = make_basis(basis == "gauss" ? PointRule::gauss : PointRule::gll, lx);
      if (basis == "own") matrices.derivative[1] = matrices.weights[1] = 0.25;
      const auto problem = make_problem(
          lx, {.op = entry.op, .precision = arrays().precision, .own = {.basis = matrices}});
      call_element_operator(entry, dynamic_cast<const ElementProblem&>(*problem), basis == "mixed");
      report(entry.op + ' ' + basis);
      // The next basis is then likely to get this one's addresses.
      arrays().free_all();
    }
  }
}

}  // namespace mock_neko
