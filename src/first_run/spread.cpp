#include "first_run/spread.hpp"

#include <algorithm>
#include <set>

#include "space/searcher.hpp"
#include "support/json.hpp"

namespace semtune::core {
namespace {

// An odd lx leaves waves partly empty, and lx 16 takes all of an AMD chip's shared memory.
constexpr std::string_view verified_requests = R"json([
  {"operator": "ax_helm", "lx": 8},
  {"operator": "ax_helm", "lx": 8, "precision": "f32"},
  {"operator": "ax_helm", "lx": 2, "lxd": 2},
  {"operator": "ax_helm", "lx": 5},
  {"operator": "ax_helm", "lx": 16},
  {"operator": "ax_helm", "lx": 4, "element_list": "on"},
  {"operator": "ax_helm_vector", "lx": 6},
  {"operator": "opgrad", "lx": 4},
  {"operator": "mass", "lx": 4, "lxd": 6},
  {"operator": "advect", "lx": 6, "lxd": 9},
  {"operator": "fdm", "lx": 6},
  {"lx": 4, "operator": {
    "name": "own_with_sum",
    "source": "void pointwise(Node, Output& w, double& s, Field u) { w.r = u.r; s = u.r * u.r; }",
    "outputs": [{"name": "w", "terms": ["flux", "in_place"]}, {"name": "s", "terms": "sum"}],
    "inputs": [{"name": "u", "kind": "per_node"}]}},
  {"lx": 3, "lxd": 4, "dim": 2, "operator": {
    "name": "own_to_nodes", "flags": "independent",
    "source": "void pointwise(Node, Output& w, Field u, real k) { w.r = k * u.r; w.s = k * u.s; }",
    "outputs": [{"name": "w", "terms": ["flux", "to_nodes"], "components": 2}],
    "inputs": [{"name": "u", "kind": "per_node", "components": 2, "layout": "interleaved"},
               {"name": "k", "kind": "per_point", "stored": "f32"}]}},
  {"lx": 3, "assemble": "diagonal", "operator": {
    "name": "own_linear",
    "source": "void pointwise(Node, Output& w, Field u, real k) { w.r = k * u.r + u.s; }",
    "outputs": [{"name": "w", "terms": "flux"}],
    "inputs": [{"name": "u", "kind": "field"}, {"name": "k", "kind": "per_point"}]}},
  {"operator": "axpy"},
  {"operator": "xor"},
  {"operator": "dot"},
  {"operator": "dot", "precision": "f32"},
  {"operator": "cluster_sum", "cluster": 64},
  {"operator": "dot_many"},
  {"operator": "axpy_many"},
  {"operator": "gather_scatter", "lx": 4},
  {"operator": "gather", "lx": 4},
  {"operator": "pack", "lx": 4},
  {"operator": "unpack", "lx": 4},
  {"operator": "face_to_inside", "lx": 6}
])json";

constexpr std::string_view timed_requests = R"json([
  {"operator": "ax_helm", "lx": 8},
  {"operator": "axpy"},
  {"operator": "dot"},
  {"operator": "gather_scatter", "lx": 8},
  {"operator": "ax_helm", "lx": 6},
  {"operator": "ax_helm", "lx": 12},
  {"operator": "ax_helm_vector", "lx": 8},
  {"operator": "fdm", "lx": 10},
  {"operator": "advect", "lx": 8, "lxd": 12}
])json";

std::vector<RequestFile> requests_in(std::string_view list) {
  std::vector<RequestFile> requests;
  for (const Json& request : parse_json(list))
    requests.push_back(parse_request(json_text(request), {}));
  return requests;
}

std::string setting_of(const Knob& knob, int value) {
  if (!knob.keywords.empty()) return knob.name + "=" + knob.keywords.at(value);
  if (value > 1 && value != knob.default_value) return knob.name + ">1";
  return fmt::format("{}={}", knob.name, value);
}

std::set<std::string> settings_of(const Strategy& strategy) {
  std::set<std::string> settings{strategy.family};
  for (const Knob& knob : family_named(strategy.family).knobs)
    settings.insert(strategy.family + "," + setting_of(knob, strategy[knob.name]));
  return settings;
}

}  // namespace

std::vector<RequestFile> problems_to_verify() { return requests_in(verified_requests); }
std::vector<RequestFile> problems_to_time() { return requests_in(timed_requests); }

Words mechanisms_of(const Strategy& strategy) {
  Words mechanisms;
  for (const Knob& knob : family_named(strategy.family).knobs) {
    if (strategy[knob.name] != knob.default_value)
      mechanisms.push_back(setting_of(knob, strategy[knob.name]));
  }
  return mechanisms;
}

std::vector<Strategy> covering_strategies(const Problem& problem, const Target& target) {
  const std::vector<Strategy> all = seeded_strategies({problem, target}, Effort::exhaustive);
  std::vector<std::set<std::string>> uncovered;
  std::ranges::transform(all, std::back_inserter(uncovered), settings_of);
  std::vector<Strategy> chosen;
  for (;;) {
    const auto best = std::ranges::max_element(uncovered, {}, &std::set<std::string>::size);
    if (best->empty()) return chosen;
    chosen.push_back(all[best - uncovered.begin()]);
    for (const std::string& setting : std::set(*best)) {
      for (auto& settings : uncovered) settings.erase(setting);
    }
  }
}

}  // namespace semtune::core
