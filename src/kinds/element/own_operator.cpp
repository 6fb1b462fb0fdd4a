#include "kinds/element/own_operator.hpp"

#include <algorithm>
#include <cmath>

#include "kinds/registry.hpp"

namespace semtune::core {
namespace {

constexpr std::size_t max_source_bytes = std::size_t{1} << 20U;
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

}  // namespace

OwnOperator::OwnOperator(std::string_view name, std::string_view source, int flags)
    : op_{.name = keyword_of(name),
          .independent = (flags & SEMTUNE_INDEPENDENT) != 0,
          .ill_conditioned = (flags & SEMTUNE_ILL_CONDITIONED) != 0,
          .own = true,
          .source = clean_source(source)} {
  check_name(op_.name);
  if (std::ranges::count(built_in_operators(), op_.name, &Operator::name) > 0) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} is the name of a built-in operator", op_.name);
  }
  if ((flags & ~(SEMTUNE_INDEPENDENT | SEMTUNE_ILL_CONDITIONED)) != 0) {
    fail(SEMTUNE_BAD_ARGUMENT, "flags is {}, which is no sum of semtune_operator_flag", flags);
  }
}

std::string OwnOperator::check_new_array(std::string_view name) const {
  check_name(trim(name));
  if (op_.outputs.size() + op_.inputs.size() == max_arrays)
    fail(SEMTUNE_BAD_ARGUMENT, "an operator has at most {} arrays", max_arrays);
  return std::string(trim(name));
}

void OwnOperator::add_output(std::string_view name, int terms) {
  ElementOutput output{.name = check_new_array(name)};
  if (terms < SEMTUNE_DIRECT || terms > SEMTUNE_FLUX_AND_DIRECT) {
    fail(SEMTUNE_BAD_ARGUMENT, "{}: terms is {}, which is no semtune_terms", name, terms);
  }
  output.direct = terms != SEMTUNE_FLUX;
  output.flux = terms != SEMTUNE_DIRECT;
  op_.outputs.push_back(output);
}

void OwnOperator::add_input(std::string_view name, int kind, int values) {
  ElementInput input{.name = check_new_array(name)};
  if (kind < SEMTUNE_FIELD || kind > SEMTUNE_UNIFORM) {
    fail(SEMTUNE_BAD_ARGUMENT, "{}: kind is {}, which is no semtune_input_kind", name, kind);
  }
  if (kind == SEMTUNE_PER_ELEMENT) input.per = ValuesPer::element;
  if (kind == SEMTUNE_UNIFORM) input.per = ValuesPer::call;
  const int most = input.per == ValuesPer::point ? 1 : max_values;
  if (values < 1 || values > most)
    fail(SEMTUNE_BAD_ARGUMENT, "{}: values is {}, but must be from 1 to {}", name, values, most);
  if (kind == SEMTUNE_FIELD && op_.fields != std::ssize(op_.inputs)) {
    fail(SEMTUNE_BAD_ARGUMENT, "the field {} must come before the other inputs", name);
  }
  input.values = values;
  op_.inputs.push_back(input);
  if (kind == SEMTUNE_FIELD) ++op_.fields;
}

void OwnOperator::set_range(std::string_view input, Range range) {
  input = trim(input);
  if (std::ranges::count(op_.inputs, input, &ElementInput::name) == 0) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} has no input '{}': so far it has {}", op_.name, input,
         op_.inputs.empty() ? "none" : join(names_of(op_.inputs)));
  }
  if (!std::isfinite(range.most - range.least) || range.least > range.most) {
    fail(SEMTUNE_BAD_ARGUMENT, "{}: the range is from {} to {}, but must be finite and ascending",
         input, range.least, range.most);
  }
  for (ElementInput& array : op_.inputs) {
    if (array.name == input) array.range = range;
  }
}

void OwnOperator::set_tolerance(double relative) {
  // At 1, a kernel that writes nothing but zeros would pass.
  if (std::isnan(relative) || relative <= 0 || relative >= 1) {
    fail(SEMTUNE_BAD_ARGUMENT, "the tolerance is {}, but must be above 0 and below 1", relative);
  }
  op_.tolerance = relative;
}

ElementOperator OwnOperator::finished() const {
  if (op_.outputs.empty() || op_.inputs.empty()) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} needs at least one output and one input", op_.name);
  }
  if (op_.independent && op_.fields != std::ssize(op_.outputs)) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} is independent, and so needs as many fields as outputs",
         op_.name);
  }
  return op_;
}

}  // namespace semtune::core
