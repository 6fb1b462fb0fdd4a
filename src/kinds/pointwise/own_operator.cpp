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

// Gives the same text, and so the same key, whichever editor saved it.
std::string clean_source(std::string_view text) {
  if (text.size() > max_source_bytes)
    fail(SEMTUNE_BAD_ARGUMENT, "the source is longer than {} bytes", max_source_bytes);
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::string source;
  for (std::size_t n = 0; n < text.size(); ++n) {
    if (text.substr(n, 2) != "\r\n") source += text[n] == '\r' ? '\n' : text[n];
  }
  // A change to an included file would not change the key, and the old kernel would be served.
  for (const std::string& line : split(source, '\n')) {
    if (line.starts_with('#') && trim(std::string_view(line).substr(1)).starts_with("include")) {
      fail(SEMTUNE_BAD_ARGUMENT, "the source may include nothing, but has '{}'", line);
    }
  }
  return source;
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
                                          {SEMTUNE_SUM, Terms::sum},
                                          {SEMTUNE_MIN, Terms::min},
                                          {SEMTUNE_MAX, Terms::max}});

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
  return output.is_in_place() ? terms | SEMTUNE_IN_PLACE : terms;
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
  if (!is_reduced && (terms < 1 || terms > (SEMTUNE_FLUX_AND_DIRECT | SEMTUNE_IN_PLACE))) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: terms is {}, which is no semtune_terms; a sum, minimum or maximum stands alone", name,
         terms);
  }
  if (op_.is_vector && (terms & SEMTUNE_FLUX) != 0)
    fail(SEMTUNE_BAD_ARGUMENT, "{}: a vector kernel has no derivatives, and so no fluxes", name);
  if (!op_.is_vector && terms == SEMTUNE_IN_PLACE) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: on an element operator, add SEMTUNE_IN_PLACE to SEMTUNE_DIRECT or SEMTUNE_FLUX",
         name);
  }
  if (op_.independent && is_reduced) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: an independent operator has one output per field, and no reduction", name);
  }
  // An output of a vector kernel that is only in place has a direct term like any other.
  const int spelt = terms == SEMTUNE_IN_PLACE ? SEMTUNE_DIRECT : terms & ~SEMTUNE_IN_PLACE;
  const Terms given = std::ranges::find(spelt_terms, spelt, &std::pair<int, Terms>::first)->second;
  op_.outputs.push_back(
      is_reduced ? ArraySpec::reduced(checked, given)
                 : ArraySpec{.name = checked,
                             .role = (terms & SEMTUNE_IN_PLACE) != 0 ? Role::in_place : Role::write,
                             .domain = op_.is_vector ? Domain::point : Domain::node,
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
  if (input.is_numbered() && op_.is_numbered() &&
      op_.has_input(Terms::node_sum) != (kind == SEMTUNE_SUMMED)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: a vector kernel runs over the nodes if it has summed inputs, and over the points if "
         "it has inputs per node, so it cannot have both",
         name);
  }
  if (input.is_field() && op_.fields() != std::ssize(op_.inputs)) {
    fail(SEMTUNE_BAD_ARGUMENT, "the field {} must come before the other inputs", name);
  }
  op_.inputs.push_back(input);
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
  if (op_.independent && op_.fields() != std::ssize(op_.outputs)) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} is independent, and so needs as many fields as outputs",
         op_.name);
  }
  return std::make_shared<const Declaration>(op_);
}

}  // namespace semtune::core
