#pragma once

#include "adapters/neko/mock/entries.hpp"
#include "adapters/neko/mock/plain_loops.hpp"

namespace mock_neko {

// Holds Neko's tables for one set of nodes, on the device. Fortran knows this type.
struct Tables {
  void *nodes, *points, *lengths, *offsets;
  int listed;
  int groups;
  int first_face_point;
};

// Numbers a box of 2 x 2 x 1 elements, which is periodic along x and y. If there is a second rank,
// it shares the ceiling.
struct Mesh {
  static constexpr int elements = 4;

  explicit Mesh(int points);

  [[nodiscard]] bool is_shared(std::size_t point) const {
    return state.ranks > 1 && off_ceiling[point] == 0;
  }
  // Combines the copies of each node that this rank has, by one of Neko's operations.
  [[nodiscard]] Values joined_within_rank(const Values& u, int op) const;
  // Adds up those of all ranks.
  [[nodiscard]] Values joined(const Values& u) const;

  // The shared nodes are numbered in the order of `shared_nodes`, which has a point of each.
  [[nodiscard]] Tables tables(bool shared) const;
  [[nodiscard]] std::vector<std::size_t> shared_nodes() const;

  int lx;
  std::size_t size;
  std::vector<std::vector<std::size_t>> points_of_nodes;  // those of faces come last
  Values off_floor;                                       // it is 0 on the lowest plane, and else 1
  Values off_ceiling;                                     // likewise for the highest
};

}  // namespace mock_neko
