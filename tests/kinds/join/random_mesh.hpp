// Meshes for the property tests, and what plain loops make of values on them.
#pragma once

#include <map>
#include <numeric>
#include <random>

#include "support/sandbox.hpp"

namespace semtune::test {

using Ids = std::vector<std::int64_t>;

// A periodic box of `across`³ elements in a random order, each turned in a random way. Its ids have
// gaps, and reach nearly 2^63. With one element across, that element is joined to itself.
inline Ids turned_box(int lx, int across, std::mt19937_64& random) {
  std::vector<int> cells(across * across * across);
  std::iota(cells.begin(), cells.end(), 0);
  std::ranges::shuffle(cells, random);
  const int lines = across * (lx - 1);
  Ids ids;
  for (const int cell : cells) {
    std::array axes{0, 1, 2};
    std::ranges::shuffle(axes, random);
    const std::array reversed{random() % 2 == 0, random() % 2 == 0, random() % 2 == 0};
    for (int q = 0; q < lx * lx * lx; ++q) {
      const std::array index{q % lx, q / lx % lx, q / lx / lx};
      std::int64_t node = 0;
      for (int a = 0, rest = cell; a < 3; ++a, rest /= across) {
        const int along = reversed[a] ? lx - 1 - index[axes[a]] : index[axes[a]];
        node = node * lines + (rest % across * (lx - 1) + along) % lines;
      }
      ids.push_back(INT64_MAX - (node << 40U));
    }
  }
  return ids;
}

// It has a node of every size from 1 to 100 points, and the rest have the id 0.
inline Ids nodes_of_every_size(int lx, std::mt19937_64& random) {
  Ids ids;
  for (int size = 1; size <= 100; ++size) ids.insert(ids.end(), size, size);
  ids.resize((ids.size() / (lx * lx * lx) + 2) * lx * lx * lx);
  std::ranges::shuffle(ids, random);
  return ids;
}

inline std::vector<Ids> test_meshes(int lx, std::mt19937_64& random) {
  Ids apart(5 * lx * lx * lx);
  std::iota(apart.begin(), apart.end(), 1);
  return {turned_box(lx, 4, random),
          turned_box(lx, 1, random),
          nodes_of_every_size(lx, random),
          apart,
          {}};
}

template <class Real>
std::vector<Real> random_reals(std::size_t count, std::mt19937_64& random) {
  std::vector<Real> values(count);
  std::uniform_real_distribution<Real> any(-2, 2);
  for (Real& value : values) value = any(random);
  return values;
}

// Gives each point the values of all points with its id, combined in ascending order.
template <class Real, class Combine>
std::vector<Real> combined_by_id(const Ids& ids, std::vector<Real> values, const Combine& combine) {
  std::map<std::int64_t, Real> totals;
  for (std::size_t q = 0; q < ids.size(); ++q) {
    const auto [total, is_first] = totals.emplace(ids[q], values[q]);
    if (!is_first) total->second = combine(total->second, values[q]);
  }
  for (std::size_t q = 0; q < ids.size(); ++q) values[q] = ids[q] == 0 ? values[q] : totals[ids[q]];
  return values;
}

}  // namespace semtune::test
