#pragma once

#include <string_view>
#include <vector>

#include "model/options.hpp"
#include "model/problem.hpp"

namespace semtune::core {

const std::vector<Operator>& built_in_operators();

// Throws, with the list, if there is none of that name.
const Operator& operator_named(std::string_view name);

// Throws if lx, the operator and the basis do not go together.
Problem make_problem(int lx, const Settings& settings);

}  // namespace semtune::core
