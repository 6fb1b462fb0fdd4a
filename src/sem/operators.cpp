#include "sem/operators.hpp"

#include <algorithm>

#include "sem/basis.hpp"
#include "sem/reference.hpp"

namespace semtune::core {
namespace {

enum class Terms : std::uint8_t { flux, direct, both };

// Arrays are listed by name, with spaces between.
Operator element_operator(const std::string& name, Terms terms, std::string_view outputs,
                          std::string_view fields, std::string_view coefficients,
                          Reference reference) {
  Operator op{.name = name,
              .source = fmt::format("#include \"operators/{}.h\"\n", name),
              .reference = std::move(reference)};
  for (const std::string& output : split(outputs, ' ')) {
    op.outputs.push_back(
        {.name = output, .flux = terms != Terms::direct, .direct = terms != Terms::flux});
  }
  for (const std::string& field : split(fields, ' ')) op.inputs.push_back({.name = field});
  op.fields = static_cast<int>(op.inputs.size());
  for (const std::string& input : split(coefficients, ' ')) op.inputs.push_back({.name = input});
  return op;
}

std::vector<Operator> make_table() {
  const std::string g = " g11 g22 g33 g12 g13 g23 ";
  return {
      element_operator("ax_helm", Terms::flux, "w", "u", "h1" + g, reference::ax_helm),
  };
}

}  // namespace

const std::vector<Operator>& built_in_operators() {
  static const std::vector<Operator> table = make_table();
  return table;
}

const Operator& operator_named(std::string_view name) {
  const auto found = std::ranges::find(built_in_operators(), keyword_of(name), &Operator::name);
  if (found == built_in_operators().end()) {
    fail(SEMTUNE_BAD_ARGUMENT, "unknown operator '{}': the operators are {}", name,
         join(names_of(built_in_operators())));
  }
  return *found;
}

Problem make_problem(int lx, const Settings& settings) {
  Problem problem{.op = operator_named(settings.op), .precision = settings.precision};
  check_lx(lx);
  problem.basis = settings.own_basis ? *settings.own_basis : make_basis(settings.basis, lx);
  if (problem.lx() != lx) {
    fail(SEMTUNE_BAD_ARGUMENT, "lx is {}, but the basis that was set has {} points", lx,
         problem.lx());
  }
  if (problem.op.needs_nodes && problem.basis.nodes.empty()) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} needs the nodes of the basis that was set", problem.op.name);
  }
  return problem;
}

}  // namespace semtune::core
