// Makes the plan for one use of an operator.
#pragma once

#include "libceed/adapter.hpp"
#include "libceed/qfunction.hpp"

namespace semtune::ceed {

// The last two add to their vector, as `add` does.
enum class Use : std::uint8_t { overwrite, add, diagonal, point_blocks };

inline bool assembles(Use use) { return use == Use::diagonal || use == Use::point_blocks; }

// `inputs` has an array or null for each operand, and is only read. Throws Unsuited, or Error.
Plan plan_for(Use use, const Description& op, const QFunction& function,
              const ContextWords& context, std::span<const CeedScalar* const> inputs,
              Adapter& adapter);

}  // namespace semtune::ceed
