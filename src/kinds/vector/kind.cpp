#include "kinds/vector/kind.hpp"

#include "kinds/vector/families/families.hpp"

namespace semtune::core {
namespace {

Option cluster_option() {
  return {
      .name = "cluster",
      .values = "16, 2, 4, 8, 32, 64",
      .meaning = "the values in a cluster",
      .assign =
          [](Settings& settings, std::string_view value) {
            const std::int64_t width = parse_integer(value).value_or(0);
            if (width < 2 || 64 % width != 0) {
              fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not one of 2, 4, 8, 16, 32, 64", value);
            }
            settings.problem.cluster = static_cast<int>(width);
          },
      .text = [](const Settings& settings) { return std::to_string(settings.problem.cluster); }};
}

Operator operator_for(const VectorOperator& op) {
  const auto make_problem = [op](int lx, const ProblemSpec& spec) {
    if (op.declared.is_numbered()) return std::make_shared<const VectorProblem>(op, lx, spec);
    return std::make_shared<const VectorProblem>(op, spec.precision, spec.cluster);
  };
  return {.name = op.declared.name,
          .takes_lx = op.declared.is_numbered(),
          .takes_numbering = op.declared.is_numbered(),
          .serves_any_dim = true,
          .make_problem = make_problem};
}

}  // namespace

Operator as_vector_operator(const Declaration& op) { return operator_for(with_pointwise_form(op)); }

Kind vector_kind() {
  Kind kind{.groups = {{stream_family()},
                       {reduce_family()},
                       {cluster_family()},
                       {list_stream_family()},
                       {list_reduce_family()}},
            .options = {cluster_option()}};
  std::ranges::transform(built_in_vector_operators(), std::back_inserter(kind.operators),
                         operator_for);
  return kind;
}

}  // namespace semtune::core
