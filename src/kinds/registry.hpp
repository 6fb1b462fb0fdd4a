// The operators, families and options of all kinds.
#pragma once

#include <deque>

#include "kinds/kind.hpp"

namespace semtune::core {

// Adds a kind to those of the library. No other thread may be using the library meanwhile.
void add_kind(const Kind& kind);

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

inline bool keeps_common_order(const Problem& problem, const Strategy& strategy) {
  if (strategy.knobs.contains("contract") && strategy["contract"] == 1) return false;
  return family_named(strategy.family).common_order.is_kept_by(problem, strategy);
}

}  // namespace semtune::core
