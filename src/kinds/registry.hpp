// The operators, families and options of all kinds.
#pragma once

#include <deque>

#include "kinds/kind.hpp"

namespace semtune::core {

// Adds a kind to those of the library. No other thread may be using the library meanwhile.
void add_kind(const Kind& kind);

// The process remembers the names of users' kernels, to tell a pin for one from a typing error.
void add_kernel_name(std::string_view name);
bool is_kernel_name(std::string_view name);

const std::deque<Operator>& built_in_operators();
const std::deque<const Family*>& families();
const std::deque<Option>& kind_options();

// These throw, with the list of names, if there is none of that name.
const Operator& operator_named(std::string_view name);
const Family& family_named(std::string_view name);
FamilyGroup group_of(std::string_view family);

// For the operator that the spec names or holds. Throws if lx and the spec do not suit it.
std::shared_ptr<const Problem> make_problem(int lx, const ProblemSpec& given);

// The knobs that are not given take their defaults.
Strategy make_strategy(std::string_view family, const std::map<std::string, int>& knobs = {});
Strategy make_strategy(const Problem& problem, const Family& family);
Strategy with_defaults(Strategy strategy);

inline const Family& family_of(const Strategy& strategy) {
  return strategy.own_family ? *strategy.own_family : family_named(strategy.family);
}

inline bool keeps_common_order(const Problem& problem, const Strategy& strategy) {
  if (!problem.is_raw && strategy.knobs.contains("contract") && strategy["contract"] == 1)
    return false;
  return family_of(strategy).common_order.is_kept_by(problem, strategy);
}

}  // namespace semtune::core
