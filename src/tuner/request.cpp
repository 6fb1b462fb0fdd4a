#include "tuner/request.hpp"

#include "cache/entry.hpp"
#include "kinds/numbering/mesh.hpp"
#include "kinds/source.hpp"
#include "support/never_destroyed.hpp"
#include "support/process_lock.hpp"

namespace semtune::core {
namespace {

// A numbering says how many elements to expect, even to an operator that does not read through it.
// An operator with no lx counts single values.
Settings with_elements_of(const Problem& problem, Settings settings) {
  const Numbering* numbering = numbering_in(settings);
  if (!settings.elements && numbering != nullptr)
    settings.elements = problem.lx() > 0 ? numbering->elements() : numbering->points();
  return settings;
}

// Gives the candidates' hash as a number from 2 up. Listing them takes a good part of the time of a
// load, so a process does it once for each problem.
int number_of_candidates(const Request& request, const Target& target, const Key& problem_key) {
  const std::string name = key_hash(problem_key);
  const ProcessLock lock;
  static auto& known = *never_destroyed<std::map<std::string, int>>();
  if (!known.contains(name)) {
    const std::string hash = hash_of_usual_candidates(request.problem, target, request.restriction);
    known[name] = 2 + static_cast<int>(std::stoull(hash, nullptr, 16) % (1U << 30U));
  }
  return known.at(name);
}

}  // namespace

Request::Request(int lx, const Settings& chosen) : Request(make_problem(lx, chosen), chosen) {}

Request::Request(std::shared_ptr<const Problem> made, Settings chosen)
    : shared_problem(std::move(made)),
      problem(*shared_problem),
      settings(with_elements_of(problem, std::move(chosen))),
      restriction{.pin = pin_for(parse_pins(settings.strategy), problem),
                  .reproducible = settings.reproducible == Switch::on} {}

Key Request::key(const DeviceInfo& device, int size_class) const {
  Key key = key_of_device(device);
  key.op = problem.name;
  key.precision = name_of(problem.precision);
  key.parameters = problem.parameters;
  key.pin = restriction.pin ? to_text(*restriction.pin) : "";
  key.reproducible = restriction.reproducible;
  key.kernels_hash = kernels_hash(problem, families_for(problem, device.target));
  key.search_version = size_class == 0 ? 1 : number_of_candidates(*this, device.target, key);
  key.size_class = size_class;
  return key;
}

Settings settings_behind(const Key& key) {
  Settings settings{.op = key.op,
                    .precision = parse_keyword<Precision>(key.precision),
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
