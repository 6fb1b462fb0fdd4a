// The steps of a declaration that say how one array is stored.
#include <cmath>

#include "kinds/pointwise/own_operator.hpp"
#include "model/parameters.hpp"

namespace semtune::core {

namespace {

template <class Enum>
Enum keyword_for(std::string_view array, std::string_view setting, std::string_view word) try {
  return parse_keyword<Enum>(word);
} catch (const Error& error) {
  fail(SEMTUNE_BAD_ARGUMENT, "{}: {}: {}", array, setting, error.what());
}

}  // namespace

ArraySpec& OwnOperator::latest_named(std::string_view name) {
  const auto found = latest_.find(trim(name));
  if (found == latest_.end()) {
    Words names;
    op_.for_each_array([&](const ArraySpec& array) { names.push_back(array.name); });
    fail(SEMTUNE_BAD_ARGUMENT, "{} has no array '{}': so far it has {}", op_.name, trim(name),
         names.empty() ? "none" : join(names));
  }
  const auto [is_output, number] = found->second;
  return (is_output ? op_.outputs : op_.inputs)[number];
}

ArraySpec& OwnOperator::with_point_values(std::string_view name, std::string_view what) {
  ArraySpec& array = latest_named(name);
  if (!array.is_per_point())
    fail(SEMTUNE_BAD_ARGUMENT, "{}: only an array with values per point or per node has {}", name,
         what);
  return array;
}

ArraySpec& OwnOperator::with_nodes(std::string_view name, std::string_view what) {
  ArraySpec& array = latest_named(name);
  if (op_.is_vector || (array.domain != Domain::node && array.domain != Domain::mesh_node)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: only an element operator's fields, and its outputs with terms, have {}", name, what);
  }
  return array;
}

void OwnOperator::set_components(std::string_view array, std::int64_t components) {
  ArraySpec& spec = with_point_values(array, "components");
  if (components < 1 || components > max_components) {
    fail(SEMTUNE_BAD_ARGUMENT, "{}: components is {}, but must be from 1 to {}", array, components,
         max_components);
  }
  spec.length = static_cast<int>(components);
}

void OwnOperator::set_layout(std::string_view array, std::string_view word) {
  ArraySpec& spec = with_point_values(array, "a layout");
  const auto layout = keyword_for<Layout>(array, "layout", word);
  if (layout == Layout::by_element && (op_.is_vector || spec.domain == Domain::mesh_node)) {
    fail(SEMTUNE_BAD_ARGUMENT, "{}: the layout by_element needs elements, which {} does not have",
         array, op_.is_vector ? "a vector kernel" : "an array per node");
  }
  spec.layout = layout;
  spec.given_strides.reset();
}

void OwnOperator::set_strides(std::string_view array, Strides strides) {
  ArraySpec& spec = with_point_values(array, "strides");
  // With these limits, no position overflows.
  constexpr std::int64_t most = std::int64_t{1} << 30U;
  if (strides.point < 1 || strides.point > most || strides.component < 1 ||
      strides.component > 1024 * most || strides.element < 0 || strides.element > most) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: the strides are {}, {} and {}, but a point's must be from 1 to 2^30, a component's "
         "from 1 to 2^40, "
         "and an element's from 0 to 2^30",
         array, strides.point, strides.component, strides.element);
  }
  if (strides.element > 0 && (op_.is_vector || spec.domain == Domain::mesh_node))
    fail(SEMTUNE_BAD_ARGUMENT, "{} does not lie in elements, so their stride must be 0", array);
  spec.given_strides = strides;
}

void OwnOperator::set_stored(std::string_view array, std::string_view type) {
  with_point_values(array, "a stored type").type =
      real_type(keyword_for<Precision>(array, "stored", type));
}

void OwnOperator::set_lx(std::string_view array, int lx) {
  ArraySpec& spec = with_nodes(array, "an lx of their own");
  check_lx(lx, fmt::format("the lx of {}", array).c_str());
  if (spec.numbering && spec.numbering->lx() != lx)
    fail(SEMTUNE_BAD_ARGUMENT, "{}: lx is {}, but its numbering has {}", array, lx,
         spec.numbering->lx());
  spec.lx = lx;
}

void OwnOperator::set_numbering(std::string_view array, SharedNumbering numbering) {
  ArraySpec& spec = with_nodes(array, "a numbering of their own");
  if (spec.domain != Domain::mesh_node) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{} has no use for a numbering, unless it is SEMTUNE_PER_NODE or has SEMTUNE_TO_NODES",
         array);
  }
  if (numbering && spec.lx > 0 && spec.lx != numbering->lx())
    fail(SEMTUNE_BAD_ARGUMENT, "{}: lx is {}, but its numbering has {}", array, spec.lx,
         numbering->lx());
  if (numbering) spec.lx = numbering->lx();
  spec.has_own_numbering = true;
  spec.numbering = std::move(numbering);
}

void OwnOperator::set_sample(std::string_view array, Sample sample) {
  ArraySpec& spec = latest_named(array);
  if (spec.is_struct() || (spec.role != Role::read && !spec.is_in_place()))
    fail(SEMTUNE_BAD_ARGUMENT, "{}: only an input of numbers, or an output in place, has a sample",
         array);
  if (sample.values.empty() ||
      !std::ranges::all_of(sample.values, [](double x) { return std::isfinite(x); }))
    fail(SEMTUNE_BAD_ARGUMENT, "{}: the sample is empty, or has a value that is not finite", array);
  spec.sample = std::make_shared<const Sample>(std::move(sample));
}

}  // namespace semtune::core
