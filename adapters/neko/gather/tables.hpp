// Reads Neko's gather-scatter tables as a numbering.
#pragma once

#include <optional>
#include <semtune/semtune.hpp>
#include <vector>

namespace semtune::neko {

// Lists the points that share a node, in groups. Points and nodes count from 1.
struct GatherTables {
  std::vector<int> points;
  std::vector<int> nodes;
  // The groups of edges and corners come first.
  std::vector<int> lengths;
  std::vector<int> offsets;
  // The points of faces follow from this place, which counts from 1. Within a rank they come in
  // pairs. It is negated for the nodes that other ranks share, where they come singly.
  int first_face_point = 0;
};

// Holds what the plans for one set of tables need.
struct GatheredMesh {
  int lx;
  std::int64_t elements;
  Numbering numbering;
  std::vector<std::int64_t> shared_ids;  // in the order of Neko's buffer, if other ranks share them
};

// Gives nothing unless the groups are whole and apart, and the array is one of hexahedra.
std::optional<GatheredMesh> mesh_of(const GatherTables& tables, std::int64_t array_points);

}  // namespace semtune::neko
