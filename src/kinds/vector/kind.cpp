#include "kinds/vector/kind.hpp"

#include "kinds/vector/families/families.hpp"

namespace semtune::core {
namespace {

Option cluster_option() {
  return {.name = "cluster",
          .values = "16, 2, 4, 8, 32, 64",
          .meaning = "the values in a cluster",
          .assign = [](Settings& settings, std::string_view value) {
            const std::int64_t width = parse_integer(value).value_or(0);
            if (width < 2 || 64 % width != 0) {
              fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not one of 2, 4, 8, 16, 32, 64", value);
            }
            settings.kind_options["cluster"] = std::to_string(width);
          }};
}

}  // namespace

Kind vector_kind() {
  Kind kind{.families = {stream_family(), reduce_family(), cluster_family()},
            .options = {cluster_option()}};
  for (const VectorOperator& op : built_in_vector_operators()) {
    const auto make_problem = [op](int /*lx*/, const Settings& settings) {
      return std::make_shared<const VectorProblem>(
          op, settings.precision, std::stoi(settings.kind_option("cluster", "16")));
    };
    kind.operators.push_back({.name = op.name, .takes_lx = false, .make_problem = make_problem});
  }
  return kind;
}

}  // namespace semtune::core
