// Runs Neko's gather and scatter.
#pragma once

#include "neko/program.hpp"

namespace semtune::neko {

// Holds the arguments of gather_kernel that do not change from call to call. They are on the
// device, and GatherTables says what they mean. The Fortran module declares this too.
struct Gathering {
  void* buffer;  // has a value for each node
  const void* nodes;
  const void* points;
  const void* lengths;
  const void* offsets;
  int listed;
  int groups;
  int first_face_point;
  int array_points;
};

// These are the numbers of Neko's gs_ops.
enum class Combining : std::uint8_t { sum = 1, product = 2, minimum = 3, maximum = 4 };

// Holds where one call of gather-scatter runs.
struct Joiner {
  Adapter& adapter;
  Backend backend;
  void* stream;

  // Gathers and scatters the rank's own nodes in one pass, for one array or for the sums of three.
  void join_own(const Gathering& own, const Outputs& arrays, Combining how) const;

  // It is null if the tables join nothing, or cannot be read as a numbering of this lx. A point
  // that other ranks share is a node by itself.
  [[nodiscard]] const Numbering* numbering_of(const Gathering& own, int lx) const;

  // These fill the buffer of the nodes that other ranks share, and put its values back.
  void gather_shared(const Gathering& shared, void* array, Combining how) const;
  void scatter_shared(const Gathering& shared, void* array) const;
};

// Neko's scatter of a rank's own nodes follows its gather directly, and nothing else reads what was
// gathered. So the first of these does both.
void take_gather(const Joiner& joiner, const Gathering& gathering, void* array, Combining how);
void take_scatter(const Joiner& joiner, const Gathering& gathering, void* array);

}  // namespace semtune::neko
