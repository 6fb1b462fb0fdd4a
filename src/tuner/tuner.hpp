#pragma once

#include "tuner/plan.hpp"

namespace semtune::core {

Plan tune_or_load(const Request& request, Context& context);

}  // namespace semtune::core
