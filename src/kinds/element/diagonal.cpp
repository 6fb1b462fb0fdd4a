#include "kinds/element/diagonal.hpp"

#include "kinds/element/diagonal_reference.hpp"
#include "kinds/element/plain_loops.hpp"
#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "support/parallel.hpp"
#include "with_host/batch_layout.h"

namespace semtune::core {
namespace {

// The function of an independent operator knows only one field and one output.
Declaration first_pair_of(Declaration op) {
  op.reference = nullptr;
  if (!op.independent) return op;
  op.inputs.erase(op.inputs.begin() + 1, op.inputs.begin() + op.fields());
  op.outputs.resize(1);
  return op;
}

void require_square(const Declaration& op) {
  const ArraySpec& output = op.outputs.front();
  if (op.fields() == 0 || !kernel::has_terms(output)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{} has no diagonal, since that needs a field as its first input, and terms in its first "
         "output",
         op.name);
  }
  const ArraySpec& unknown = op.inputs.front();
  const bool has_same_nodes =
      unknown.nodes_1d == output.nodes_1d &&
      (!output.is_numbered() || (unknown.is_numbered() && unknown.numbering == output.numbering));
  if (!has_same_nodes || unknown.components() != output.components()) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} has no diagonal, since {} and {} differ in their {}", op.name,
         unknown.name, output.name, has_same_nodes ? "components" : "nodes");
  }
}

// Writes the function through which kernels/element/families/diagonal.h calls the operator's. The
// other outputs are thrown away.
std::string response_function(const Declaration& op) {
  const auto argument = [&](const std::string& name, const ArraySpec& array) {
    if (op.independent) return name + "[c]";
    return array.length == 0 ? name + "[0]" : name;
  };
  std::string locals;
  Words arguments{"node", argument("output", op.outputs[0])};
  for (std::size_t n = 1; n < op.outputs.size(); ++n) {
    const ArraySpec& other = op.outputs[n];
    const char* type = kernel::has_terms(other) ? "Output" : "real";
    locals += fmt::format("{} other{}[{}] = {{}}; ", other.is_reduced() ? "double" : type, n,
                          other.components());
    arguments.push_back(argument(fmt::format("other{}", n), other));
  }
  arguments.push_back(argument("unknown", op.inputs[0]));
  return fmt::format(
      "namespace kernel {{\ntemplate <int N, class... Rest>\nSEMTUNE_INLINE void respond(const "
      "Node& node, "
      "Output (&output)[N], Field (&unknown)[N], Rest&... rest) {{\n  {}\n  SEMTUNE_UNROLL\n"
      "  for (int c = 0; c < {}; ++c) op::pointwise({}, rest...);\n}}\n}}\n",
      locals, op.independent ? "N" : "1", join(arguments));
}

Declaration diagonal_of(const Declaration& linear, Assembly assembly) {
  require_square(linear);
  Declaration op = first_pair_of(linear);
  op.inputs.erase(op.inputs.begin());
  op.outputs.resize(1);
  op.independent = op.own = false;  // Its parameters are no longer those of the function.
  ArraySpec& entries = op.outputs.front();
  entries.terms = Terms::direct;
  if (assembly == Assembly::diagonal) return op;
  entries.length *= entries.length;
  entries.sample.reset();
  if (entries.length > max_components || (entries.length > 1 && entries.given_strides)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "the point blocks of {} need a layout by name, and at most 16 components", entries.name);
  }
  return op;
}

// The squares of an array's polynomials at the points, their products with their derivatives, and
// the squares of those.
std::vector<double> products_of(const Basis& points, const Interpolation& interpolation) {
  const std::vector<double>& values = interpolation.matrix;
  const std::vector<double> slopes = interpolated_slopes(points, interpolation);
  std::vector<double> products;
  for (const auto& [one, other] :
       {std::pair(&values, &values), {&values, &slopes}, {&slopes, &slopes}})
    std::ranges::transform(*one, *other, std::back_inserter(products), std::multiplies());
  return products;
}

}  // namespace

DiagonalProblem::DiagonalProblem(const ElementProblem& of, const ProblemSpec& spec)
    : ElementProblem({diagonal_of(of.op, spec.assemble)}, of.precision, of.points(), spec),
      linear_(of.with(first_pair_of(of.op).without_numbering())) {
  const Terms given = of.op.outputs.front().terms;
  const int first_term = has_direct_term(given) ? 0 : 1;
  const int end_term = has_flux_terms(given) ? shape.dim + 1 : 1;
  terms = kernel::TermPairs(shape.dim, first_term, end_term).count;
  is_users_own = true;
  declaration = of.declaration;
  reference_source = ReferenceSource::compiled;
  families = group_of("diagonal");
  parameters.tables = of.parameters.tables;
  parameters.tables["assemble"] = {.name = name_of(spec.assemble),
                                   .hash = hash_of(name_of(spec.assemble))};
  own_files["operator.h"] = of.own_files.at("operator.h") + response_function(linear_.op);
  operator_macros += macro("UNKNOWNS", of.op.inputs.front().components()) +
                     macro("FIRST_TERM", first_term) + macro("END_TERM", end_term);
  parameter_macros +=
      macro("PRODUCTS", real_literals(products_of(basis, interpolation_of_entries(*this))));
}

Strategy DiagonalProblem::default_strategy(const Target& /*target*/) const {
  return make_strategy("diagonal", {{"eb", std::max(1, 256 / element_points())}});
}

std::unique_ptr<TestData> DiagonalProblem::make_test_data(const BuildTools& tools) const {
  return test_data_with(with_fields_at_nodes(*this, diagonal_reference(*this, linear_, tools)));
}

// Two points of one element that are the same node would add what couples them to its entry.
Binding DiagonalProblem::bind() const {
  const ArraySpec& entries = signature.arrays.front();
  const Numbering& mesh = *meshes()[entries.mesh];
  const int nodes = mesh.element_size().points();
  const auto in_one_element = [&](std::int32_t one, std::int32_t next) {
    return next - one < nodes && one / nodes == next / nodes;
  };
  Ranges(entries.is_numbered() ? mesh.nodes() : 0).run([&](auto /*range*/, auto begin, auto end) {
    for (std::int64_t node = begin; node < end; ++node) {
      const std::span<const std::int32_t> points = mesh.points_of(node);
      const auto twice = std::ranges::adjacent_find(points, in_one_element);
      if (twice == points.end()) continue;
      fail(SEMTUNE_BAD_ARGUMENT,
           "element {} has the node {} of {} twice, as in a periodic direction of one element, so "
           "{} cannot be assembled",
           *twice / nodes, node, entries.name, name);
    }
  });
  return ElementProblem::bind();
}

}  // namespace semtune::core
