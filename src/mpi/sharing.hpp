// Finds what the ranks of a mesh share. No rank gets more than its part of the ids, and the
// elements that touch its own.
#pragma once

#include <span>

#include "team.hpp"

namespace semtune::mpi {

// Holds what one rank has given.
struct OwnElements {
  int lx, dim;
  std::int64_t count;
  std::span<const std::int64_t> ids;
  const char* order;
  List labels;  // each element's number among those of all ranks
};

// Says what one rank shares.
struct Sharing {
  ListsByRank nodes;  // in an order that the two ranks agree on
  std::optional<List> faces;
};

// Both are collective. They take the numbering of this rank's elements alone.
Sharing share_by_vertices(Team& team, MPI_Comm comm, const OwnElements& own,
                          const Numbering& alone);
Sharing share_by_ids(Team& team, MPI_Comm comm, const OwnElements& own, const Numbering& alone,
                     bool zero_is_node);

}  // namespace semtune::mpi
