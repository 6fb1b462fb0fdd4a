#pragma once

#include "cli/tasks.hpp"

namespace semtune::cli {

// Lists all that a run of the case in --case will ask for, in each of these precisions.
std::vector<Task> tasks_of_neko_case(const Flags& flags,
                                     const std::vector<core::Precision>& precisions);

}  // namespace semtune::cli
