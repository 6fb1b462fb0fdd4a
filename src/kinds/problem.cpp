#include "kinds/problem.hpp"

#include "kinds/registry.hpp"
#include "kinds/streaming_ceiling.hpp"

namespace semtune::core {

Strategy Problem::default_strategy(const Target& /*target*/) const {
  return make_strategy(families->front().name);
}

std::shared_ptr<const Family> Problem::own_family() const {
  return is_raw ? std::shared_ptr<const Family>(families, families->data()) : nullptr;
}

std::vector<Ceiling> Problem::ceilings(const Target& target) const {
  return streaming_ceilings(*this, target);
}

void Problem::add_array(ArraySpec array, int points) {
  if (array.type == ValueType::real) array.type = real_type(precision);
  array.extent = Extent::fixed(array.values);
  if (array.domain == Domain::element) array.extent = {.values = array.values};
  if (array.is_per_point()) {
    array.extent = {.values = points > 0 ? points : workload.points_per_element};
    array.lay_out(array.domain == Domain::mesh_node ? 1 : static_cast<int>(array.extent.values));
  }
  signature.real_bytes = real_bytes();
  signature.arrays.push_back(std::move(array));
}

void Problem::add_element_list() {
  for (ArraySpec& array : signature.arrays) array.indexed = true;
  add_array({.name = "elements", .type = ValueType::int32, .domain = Domain::element});
  signature.lists_elements = signature.reports_faults = true;
  parameters.integers["element_list"] = 1;
}

std::string Problem::title() const {
  std::string text = fmt::format("{} {}", name, name_of(precision));
  for (const auto& [parameter, value] : parameters.integers) {
    text += fmt::format(" {} {}", parameter, value);
  }
  if (parameters.tables.contains("assemble")) text += " " + parameters.name_of_table("assemble");
  return text;
}

}  // namespace semtune::core
