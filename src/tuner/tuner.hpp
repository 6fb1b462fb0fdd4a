#pragma once

#include "tuner/plan.hpp"

namespace semtune::core {

Plan tune_or_load(Job& job);

}  // namespace semtune::core
