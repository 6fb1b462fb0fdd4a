// What the first run on a new GPU tries: few enough kernels to build in minutes, among which every
// kind of operator, every family and every mechanism occurs.
#pragma once

#include <string>
#include <vector>

#include "request_file/request_file.hpp"

namespace semtune::core {

std::vector<RequestFile> problems_to_verify();

// These are the problems that a flow solver spends its time on.
std::vector<RequestFile> problems_to_time();

// Names the strategy's knobs that are off their defaults, such as "paired=1". Values above 1 take
// the same path through a kernel, so they share a name, such as "eb>1".
Words mechanisms_of(const Strategy& strategy);

// Chooses few strategies, among which each family runs with and without each of its mechanisms, as
// far as the exhaustive effort would try them.
std::vector<Strategy> covering_strategies(const Problem& problem, const Target& target);

}  // namespace semtune::core
