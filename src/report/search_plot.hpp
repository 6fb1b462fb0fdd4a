// Draws how a search that learns has gone, and which knobs matter.
#pragma once

#include <map>

#include "cache/entry.hpp"

namespace semtune::core {

// For each knob that was varied, the share of the variance of log(time) that its values explain by
// themselves, beyond what chance would. The family counts as a knob.
std::map<std::string, double> weights_of_knobs(const Entry& entry);

// It is empty unless such a search has made the entry.
std::string search_plots(const Entry& entry);

}  // namespace semtune::core
