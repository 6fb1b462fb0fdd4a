#include "kinds/pointwise/own_operator.hpp"

#include <algorithm>
#include <cmath>

#include "model/signature.hpp"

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

// Operators that were added after the first release are not listed, since users' own operators may
// have had their names first.
bool is_reserved(const std::string& name) {
  const Words reserved = split(
      "ax_helm ax_helm_mass ax_helm_vector ax_stress ax_trilinear opgrad dudxyz conv1 cdtp "
      "convect_scalar lambda2 dot dot3 norm2sq asum scal axpy xpay xor cluster_sum cluster_min "
      "cluster_max",
      ' ');
  return std::ranges::count(reserved, name) > 0;
}

Reduction reduction_in(int terms) {
  if (terms == SEMTUNE_SUM) return Reduction::sum;
  if (terms == SEMTUNE_MIN) return Reduction::min;
  return terms == SEMTUNE_MAX ? Reduction::max : Reduction::none;
}

}  // namespace

OwnOperator::OwnOperator(std::string_view name, std::string_view source, int flags)
    : op_{.name = keyword_of(name),
          .is_vector = (flags & SEMTUNE_VECTOR) != 0,
          .independent = (flags & SEMTUNE_INDEPENDENT) != 0,
          .ill_conditioned = (flags & SEMTUNE_ILL_CONDITIONED) != 0,
          .own = true,
          .source = clean_source(source)} {
  check_name(op_.name);
  if (is_reserved(op_.name)) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} is the name of a built-in operator", op_.name);
  }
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
  const Reduction reduction = reduction_in(terms);
  const DeclaredOutput output{.name = check_new_array(name, reduction != Reduction::none),
                              .flux = (terms & SEMTUNE_FLUX) != 0,
                              .direct = (terms & SEMTUNE_DIRECT) != 0,
                              .in_place = (terms & SEMTUNE_IN_PLACE) != 0,
                              .reduction = reduction};
  if (!output.is_reduced() && (terms < 1 || terms > (SEMTUNE_FLUX_AND_DIRECT | SEMTUNE_IN_PLACE))) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: terms is {}, which is no semtune_terms; a sum, minimum or maximum stands alone", name,
         terms);
  }
  if (op_.is_vector && output.flux)
    fail(SEMTUNE_BAD_ARGUMENT, "{}: a vector kernel has no derivatives, and so no fluxes", name);
  if (!op_.is_vector && terms == SEMTUNE_IN_PLACE) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: on an element operator, add SEMTUNE_IN_PLACE to SEMTUNE_DIRECT or SEMTUNE_FLUX",
         name);
  }
  if (op_.independent && output.is_reduced()) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: an independent operator has one output per field, and no reduction", name);
  }
  op_.outputs.push_back(output);
}

void OwnOperator::add_input(std::string_view name, int kind, int values) {
  DeclaredInput input{.name = check_new_array(name, false), .values = values};
  if (kind < 0 || kind >= std::ssize(words(InputKind{}))) {
    fail(SEMTUNE_BAD_ARGUMENT, "{}: kind is {}, which is no semtune_input_kind", name, kind);
  }
  input.kind = static_cast<InputKind>(kind);
  if (op_.is_vector && (kind == SEMTUNE_FIELD || kind == SEMTUNE_PER_ELEMENT)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: a vector kernel has no fields and no elements; declare a vector as SEMTUNE_PER_POINT",
         name);
  }
  const int most = kind == SEMTUNE_PER_ELEMENT || kind == SEMTUNE_UNIFORM ? max_values : 1;
  if (values < 1 || values > most)
    fail(SEMTUNE_BAD_ARGUMENT, "{}: values is {}, but must be from 1 to {}", name, values, most);
  if (!op_.is_vector && kind == SEMTUNE_SUMMED)
    fail(SEMTUNE_BAD_ARGUMENT, "{}: only a vector kernel can sum an input over a node's points",
         name);
  if (input.is_numbered() && op_.is_numbered() && !op_.has_input(input.kind)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{}: a vector kernel runs over the nodes if it has summed inputs, and over the points if "
         "it "
         "has inputs per node, so it cannot have both",
         name);
  }
  if (op_.is_field(input.kind) && op_.fields() != std::ssize(op_.inputs)) {
    fail(SEMTUNE_BAD_ARGUMENT, "the field {} must come before the other inputs", name);
  }
  op_.inputs.push_back(input);
}

void OwnOperator::set_range(std::string_view input, Range range) {
  input = trim(input);
  std::vector<std::optional<Range>*> named;
  for (DeclaredInput& array : op_.inputs) {
    if (array.name == input) named.push_back(&array.range);
  }
  for (DeclaredOutput& array : op_.outputs) {
    if (array.name == input && array.in_place) named.push_back(&array.range);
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

Declaration OwnOperator::finished() const {
  if (op_.outputs.empty() || (op_.inputs.empty() && !op_.is_vector)) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} needs at least one output{}", op_.name,
         op_.is_vector ? "" : " and one input");
  }
  if (op_.independent && op_.fields() != std::ssize(op_.outputs)) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} is independent, and so needs as many fields as outputs",
         op_.name);
  }
  return op_;
}

}  // namespace semtune::core
