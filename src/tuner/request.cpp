#include "tuner/request.hpp"

#include "kinds/source.hpp"

namespace semtune::core {
namespace {

// A numbering says how many elements to expect.
Settings with_elements_of(const Problem& problem, Settings settings) {
  if (!settings.elements && problem.callers_mesh)
    settings.elements = problem.callers_mesh->elements;
  return settings;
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
  key.size_class = size_class;
  key.pin = restriction.pin ? to_text(*restriction.pin) : "";
  key.reproducible = restriction.reproducible;
  key.kernels_hash = kernels_hash(problem, families_for(problem, device.target));
  key.search_version = problem.search_version;
  return key;
}

Key Request::key_like(const DeviceInfo& device, const Key& other) const {
  Key ours = key(device, other.size_class);
  ours.pin = other.pin;
  ours.reproducible = other.reproducible;
  return ours;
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
