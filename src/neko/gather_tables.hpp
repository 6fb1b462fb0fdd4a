// Reads Neko's gather-scatter tables as a numbering.
#pragma once

#include <memory>
#include <vector>

#include "kinds/numbering/numbering.hpp"

namespace semtune::neko {

// Lists the points that share a node, in groups. Points and nodes count from 1.
struct GatherTables {
  std::vector<int> points;
  std::vector<int> nodes;
  // The groups of edges and corners come first. Pairs of face points follow from `first_pair`.
  std::vector<int> lengths;
  std::vector<int> offsets;
  int first_pair = 0;  // from 1
};

// Returns null unless the groups are whole and apart, and the array is one of hexahedra.
std::shared_ptr<const core::Numbering> numbering_of(const GatherTables& tables,
                                                    std::int64_t array_points);

}  // namespace semtune::neko
