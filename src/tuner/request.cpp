#include "tuner/request.hpp"

#include "cache/entry.hpp"
#include "kinds/numbering/mesh.hpp"
#include "kinds/source.hpp"

namespace semtune::core {
namespace {

// A numbering says how many elements to expect, even to an operator that does not read through it.
// An operator with no lx counts single values.
Settings with_elements_of(const Problem& problem, Settings settings) {
  const SharedNumbering& numbering =
      problem.numbering ? problem.numbering : settings.problem.own.numbering;
  if (!settings.elements && numbering != nullptr)
    settings.elements = problem.lx() > 0 ? numbering->elements() : numbering->points();
  return settings;
}

ProblemSpec spec_of(const Settings& settings) {
  ProblemSpec spec = settings.problem;
  spec.keeps_bits = settings.reproducible == Switch::on;
  return spec;
}

}  // namespace

Request::Request(int lx, const Settings& chosen, SearchMethod search)
    : Request(make_problem(lx, spec_of(chosen)), chosen, std::move(search)) {}

Request::Request(std::shared_ptr<const Problem> made, Settings chosen, SearchMethod search)
    : shared_problem(std::move(made)),
      problem(*shared_problem),
      settings(with_elements_of(problem, std::move(chosen))),
      restriction{.pin = pin_for(parse_pins(settings.strategy, problem.own_family()), problem),
                  .reproducible = settings.reproducible == Switch::on},
      method(std::move(search)) {}

Key Request::key(const DeviceInfo& device, int size_class) const {
  Key key = key_of_device(device);
  key.op = problem.name;
  key.precision = name_of(problem.precision);
  key.parameters = problem.parameters;
  key.pin = restriction.pin ? to_text(*restriction.pin) : "";
  key.reproducible = restriction.reproducible;
  const Space strategies = space(device.target);
  key.kernels_hash = kernels_hash(problem, strategies.families());
  const std::uint64_t search =
      std::stoull(hash_of(method.name + strategies.hash_of_seeds()), nullptr, 16);
  key.search_version = size_class == 0 ? 1 : 2 + static_cast<int>(search % (1U << 30U));
  key.size_class = size_class;
  return key;
}

Settings settings_behind(const Key& key) {
  Settings settings{.problem = {.op = key.op, .precision = parse_keyword<Precision>(key.precision)},
                    .backend = parse_keyword<Backend>(key.backend)};
  const auto& [integers, tables] = key.parameters;
  for (const Option& option : kind_options()) {
    if (integers.contains(option.name)) {
      option.assign(settings, std::to_string(integers.at(option.name)));
    } else if (tables.contains(option.name) &&
               tables.at(option.name).name != HashedTable::callers_own) {
      option.assign(settings, tables.at(option.name).name);
    }
  }
  return settings;
}

}  // namespace semtune::core
