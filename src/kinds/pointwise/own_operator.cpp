#include "kinds/pointwise/own_operator.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace semtune::core {
namespace {

constexpr int max_values = 1 << 16;

void check_name(std::string_view name) {
  if (!is_identifier(name)) {
    fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not a name: up to 64 letters, digits and underscores",
         name);
  }
}

// The kinds are in the order of semtune_input_kind.
ArraySpec input_of_kind(int kind, bool is_vector) {
  return std::vector<ArraySpec>{
      {.domain = Domain::node, .terms = Terms::value_and_gradient},
      {.domain = Domain::point},
      ArraySpec::table("", Domain::element),
      ArraySpec::table("", Domain::call),
      ArraySpec::scalar("", Owner::callers_host),
      ArraySpec::scalar("", Owner::caller),
      {.domain = Domain::mesh_node, .terms = is_vector ? Terms::value : Terms::value_and_gradient},
      {.domain = Domain::point, .terms = Terms::node_sum}}
      .at(kind);
}

constexpr auto spelt_terms =
    std::to_array<std::pair<int, Terms>>({{SEMTUNE_DIRECT, Terms::direct},
                                          {SEMTUNE_FLUX, Terms::flux},
                                          {SEMTUNE_FLUX_AND_DIRECT, Terms::direct_and_flux},
                                          {SEMTUNE_AT_POINTS, Terms::value},
                                          {SEMTUNE_SUM, Terms::sum},
                                          {SEMTUNE_MIN, Terms::min},
                                          {SEMTUNE_MAX, Terms::max}});

// Returns the number of the terms that the function gives. On a vector kernel, an output that is
// only in place has a direct term like any other.
int checked_terms(const Declaration& op, std::string_view name, int terms) {
  const int given = terms & ~(SEMTUNE_IN_PLACE | SEMTUNE_TO_NODES);
  const bool is_reduced = terms == SEMTUNE_SUM || terms == SEMTUNE_MIN || terms == SEMTUNE_MAX;
  const bool at_points = (terms & ~SEMTUNE_IN_PLACE) == SEMTUNE_AT_POINTS;
  if (!is_reduced && !at_points && (terms < 1 || given > SEMTUNE_FLUX_AND_DIRECT)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: terms is {}, which is no semtune_terms; a sum, minimum or maximum stands alone, and "
         "SEMTUNE_AT_POINTS goes only with SEMTUNE_IN_PLACE",
         name, terms);
  }
  if (op.is_vector && (terms & SEMTUNE_FLUX) != 0)
    fail(SEMTUNE_BAD_ARGUMENT, "{}: a vector kernel has no derivatives, and so no fluxes", name);
  if (op.is_vector && (terms & SEMTUNE_TO_NODES) != 0)
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: a vector kernel sums to the nodes with an input that is SEMTUNE_SUMMED", name);
  if (!op.is_vector && given == 0) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: on an element operator, add {} to SEMTUNE_DIRECT or SEMTUNE_FLUX", name,
         terms == SEMTUNE_IN_PLACE ? "SEMTUNE_IN_PLACE" : "SEMTUNE_TO_NODES");
  }
  if (op.independent && (is_reduced || at_points)) {
    fail(SEMTUNE_BAD_ARGUMENT, "{}: an independent operator has one output per field, and no {}",
         name, is_reduced ? "reduction" : "output at the points");
  }
  return op.is_vector && !is_reduced ? SEMTUNE_DIRECT : given;
}

}  // namespace

int kind_of_input(const ArraySpec& input, bool is_vector) {
  for (int kind = 0;; ++kind) {
    const ArraySpec other = input_of_kind(kind, is_vector);
    if (other.domain == input.domain && other.terms == input.terms && other.owner == input.owner)
      return kind;
  }
}

int terms_of_output(const ArraySpec& output) {
  const int terms =
      std::ranges::find(spelt_terms, output.terms, &std::pair<int, Terms>::second)->first;
  return terms | (output.is_in_place() ? SEMTUNE_IN_PLACE : 0) |
         (output.is_numbered() ? SEMTUNE_TO_NODES : 0);
}

OwnOperator::OwnOperator(std::string_view name, std::string_view source, int flags)
    : op_{.name = keyword_of(name),
          .is_vector = (flags & SEMTUNE_VECTOR) != 0,
          .independent = (flags & SEMTUNE_INDEPENDENT) != 0,
          .ill_conditioned = (flags & SEMTUNE_ILL_CONDITIONED) != 0,
          .own = true,
          .source = clean_source(source)} {
  check_name(op_.name);
  if ((flags & ~(SEMTUNE_INDEPENDENT | SEMTUNE_ILL_CONDITIONED | SEMTUNE_VECTOR)) != 0) {
    fail(SEMTUNE_BAD_ARGUMENT, "flags is {}, which is no sum of semtune_operator_flag", flags);
  }
  if (op_.is_vector && op_.independent)
    fail(SEMTUNE_BAD_ARGUMENT, "a vector kernel has no fields, and so cannot be independent");
}

std::string OwnOperator::check_new_array(std::string_view name, bool is_reduced) const {
  check_name(trim(name));
  const int workspaces = is_reduced || op_.reductions() > 0 ? 1 : 0;
  if (op_.outputs.size() + op_.inputs.size() + workspaces >= max_arrays) {
    fail(SEMTUNE_BAD_ARGUMENT, "an operator has at most {} arrays{}", max_arrays,
         workspaces > 0 ? ", its workspace included" : "");
  }
  return std::string(trim(name));
}

void OwnOperator::add_output(std::string_view name, int terms) {
  const bool is_reduced = terms == SEMTUNE_SUM || terms == SEMTUNE_MIN || terms == SEMTUNE_MAX;
  const std::string checked = check_new_array(name, is_reduced);
  const Terms given =
      std::ranges::find(spelt_terms, checked_terms(op_, name, terms), &std::pair<int, Terms>::first)
          ->second;
  Domain domain = (terms & SEMTUNE_TO_NODES) != 0 ? Domain::mesh_node : Domain::node;
  if (op_.is_vector || given == Terms::value) domain = Domain::point;
  latest_[checked] = {true, op_.outputs.size()};
  op_.outputs.push_back(
      is_reduced ? ArraySpec::reduced(checked, given)
                 : ArraySpec{.name = checked,
                             .role = (terms & SEMTUNE_IN_PLACE) != 0 ? Role::in_place : Role::write,
                             .domain = domain,
                             .terms = given});
}

void OwnOperator::add_input(std::string_view name, int kind, int values) {
  const std::string checked = check_new_array(name, false);
  if (kind < 0 || kind > SEMTUNE_SUMMED) {
    fail(SEMTUNE_BAD_ARGUMENT, "{}: kind is {}, which is no semtune_input_kind", name, kind);
  }
  ArraySpec input = input_of_kind(kind, op_.is_vector);
  input.name = checked;
  input.values = values;
  if (op_.is_vector && (kind == SEMTUNE_FIELD || kind == SEMTUNE_PER_ELEMENT)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: a vector kernel has no fields and no elements; declare a vector as SEMTUNE_PER_POINT",
         name);
  }
  const int most = input.is_table() ? max_values : 1;
  if (values < 1 || values > most)
    fail(SEMTUNE_BAD_ARGUMENT, "{}: values is {}, but must be from 1 to {}", name, values, most);
  if (!op_.is_vector && kind == SEMTUNE_SUMMED)
    fail(SEMTUNE_BAD_ARGUMENT, "{}: only a vector kernel can sum an input over a node's points",
         name);
  if (op_.is_vector && input.is_numbered() && op_.is_numbered() &&
      op_.has_input(Terms::node_sum) != (kind == SEMTUNE_SUMMED)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: a vector kernel runs over the nodes if it has summed inputs, and over the points if "
         "it has inputs per node, so it cannot have both",
         name);
  }
  if (input.is_field() && op_.fields() != std::ssize(op_.inputs)) {
    fail(SEMTUNE_BAD_ARGUMENT, "the field {} must come before the other inputs", name);
  }
  latest_[checked] = {false, op_.inputs.size()};
  op_.inputs.push_back(input);
}

void OwnOperator::add_constants(std::string_view name, std::string_view example) {
  const std::string checked = check_new_array(name, false);
  std::size_t bytes = example.size();
  for (const ArraySpec& input : op_.inputs) bytes += input.example.size();
  if (example.empty() || bytes > max_constant_bytes) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: the example has {} bytes, but an operator's constants have from 1 to {} in all", name,
         example.size(), max_constant_bytes);
  }
  latest_[checked] = {false, op_.inputs.size()};
  op_.inputs.push_back({.name = checked,
                        .type = ValueType::byte,
                        .domain = Domain::call,
                        .owner = Owner::callers_host,
                        .values = static_cast<int>(example.size()),
                        .example = std::string(example)});
}

void OwnOperator::set_range(std::string_view input, Range range) {
  input = trim(input);
  std::vector<std::optional<Range>*> named;
  for (ArraySpec& array : op_.inputs) {
    if (array.name == input) named.push_back(&array.range);
  }
  for (ArraySpec& array : op_.outputs) {
    if (array.name == input && array.is_in_place()) named.push_back(&array.range);
  }
  if (named.empty()) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} has no input '{}': so far it has {}", op_.name, input,
         op_.inputs.empty() ? "none" : join(names_of(op_.inputs)));
  }
  if (!std::isfinite(range.most - range.least) || range.least > range.most) {
    fail(SEMTUNE_BAD_ARGUMENT, "{}: the range is from {} to {}, but must be finite and ascending",
         input, range.least, range.most);
  }
  for (std::optional<Range>* one : named) *one = range;
}

void OwnOperator::set_tolerance(double relative) {
  // At 1, a kernel that writes nothing but zeros would pass.
  if (std::isnan(relative) || relative <= 0 || relative >= 1) {
    fail(SEMTUNE_BAD_ARGUMENT, "the tolerance is {}, but must be above 0 and below 1", relative);
  }
  op_.tolerance = relative;
}

std::shared_ptr<const Declaration> OwnOperator::finished() const {
  if (op_.outputs.empty() || (op_.inputs.empty() && !op_.is_vector)) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} needs at least one output{}", op_.name,
         op_.is_vector ? "" : " and one input");
  }
  const auto fields = std::span(op_.inputs).first(op_.fields());
  if (op_.independent && !std::ranges::equal(fields, op_.outputs, {}, &ArraySpec::components,
                                             &ArraySpec::components)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{} is independent, and so needs as many fields as outputs, with the same components",
         op_.name);
  }
  return std::make_shared<const Declaration>(op_);
}

}  // namespace semtune::core
