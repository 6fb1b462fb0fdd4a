// Works out what the kernels that failed have in common.
#pragma once

#include <string>
#include <vector>

#include "model/kernel.hpp"

namespace semtune::core {

// Says whether one strategy was right on one problem.
struct Trial {
  std::string problem;
  Strategy strategy;
  bool ok = false;
};

// Names a group of kernels that all failed.
struct Culprit {
  std::string name;  // such as "the family flat"
  int kernels = 0;
};

// Gives few groups, the largest first, that between them hold every failure.
std::vector<Culprit> find_culprits(const std::vector<Trial>& trials);

}  // namespace semtune::core
