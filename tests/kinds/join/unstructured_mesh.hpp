// A mesh whose nodes and faces are known exactly from its coordinates, which are integers.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <semtune/semtune.hpp>

#include "support/random.hpp"

namespace semtune::test {

using Position = std::array<std::int64_t, 3>;

// A box of two cells a side is cut into simplices, some are left out, and each is cut into an
// element at each of its vertices. The elements are shuffled, and take every orientation in turn.
struct UnstructuredMesh {
  using Element = std::array<Position, 8>;
  static constexpr std::int64_t cell = 12;

  int dim;
  bool periodic;  // along x
  std::vector<Element> elements;

  UnstructuredMesh(int directions, unsigned seed) : dim(directions), periodic(seed % 3 == 0) {
    core::Random random(seed);
    for (int corner = 0; corner < corners(); ++corner) {
      std::array<int, 3> path{0, 1, 2};
      do {
        std::vector<Position> simplex{
            {corner % 2 * cell, corner / 2 % 2 * cell, corner / 4 * cell}};
        for (int n = 0; n < dim; ++n)
          simplex.emplace_back(Position(simplex.back()))[path[n]] += cell;
        if (random.below(6) != 0) add_elements_of(simplex);
      } while (std::next_permutation(path.begin(), path.begin() + dim));
    }
    random.shuffle(elements);
    std::array<unsigned, 3> axes{0, 1, 2};
    for (unsigned n = 0; n < elements.size(); ++n) {
      const unsigned mirrored = (n + seed) % corners();
      if (mirrored == 0) std::next_permutation(axes.begin(), axes.begin() + dim);
      const Element old = elements[n];
      for (unsigned c = 0; std::cmp_less(c, corners()); ++c) {
        elements[n][c] =
            old[mirrored ^ ((c & 1U) << axes[0] | (c / 2 & 1U) << axes[1] | c / 4 << axes[2])];
      }
    }
  }

  [[nodiscard]] int corners() const { return dim == 2 ? 4 : 8; }

  // Each point's coordinates as one number, for points that are evenly spaced.
  [[nodiscard]] std::vector<std::int64_t> places(int lx) const {
    const std::int64_t last = lx - 1;
    const std::int64_t side = 2 * cell * last * last * last;
    std::vector<std::int64_t> result;
    for (const Element& element : elements) {
      for (int q = 0; q < lx * lx * (dim == 2 ? 1 : lx); ++q) {
        const std::int64_t i = q % lx;
        const std::int64_t j = q / lx % lx;
        const std::int64_t k = q / lx / lx;
        std::int64_t x = 0;
        std::int64_t rest = 0;
        for (int c = 0; c < corners(); ++c) {
          const std::int64_t weight = (c % 2 == 1 ? i : last - i) *
                                      (c / 2 % 2 == 1 ? j : last - j) * (c / 4 == 1 ? k : last - k);
          const std::int64_t* const at = element[c].data();
          x += weight * at[0];
          rest += weight * (at[1] + (side + 1) * at[2]);
        }
        result.push_back((periodic ? x % side : x) + (side + 1) * rest);
      }
    }
    return result;
  }

  // The ids lie far apart, in an order that has nothing to do with the coordinates.
  [[nodiscard]] std::vector<std::int64_t> vertices(VertexOrder order) const {
    std::vector<std::int64_t> ids = places(2);
    for (std::int64_t& id : ids) id = id * 7919 % 100003 * 1000000007;
    for (std::size_t n = 0; order == VertexOrder::vtk && n < ids.size(); n += 4)
      std::swap(ids[n + 2], ids[n + 3]);
    return ids;
  }

  // The centre of each face of each element, as one number.
  [[nodiscard]] std::vector<std::int64_t> face_centres() const {
    const std::vector<std::int64_t> points = places(3);
    const std::array<std::int64_t, 6> offsets{-1, 1, -3, 3, -9, 9};
    const std::int64_t per_element = dim == 2 ? 9 : 27;
    std::vector<std::int64_t> centres;
    for (std::int64_t middle = per_element / 2; middle < std::ssize(points);
         middle += per_element) {
      for (int face = 0; face < 2 * dim; ++face) centres.push_back(points[middle + offsets[face]]);
    }
    return centres;
  }

  // Says whether the numbering lists just those faces of this part that no other element has.
  [[nodiscard]] bool has_boundary(const UnstructuredMesh& part, const Numbering& numbering) const {
    std::vector<std::int64_t> all = face_centres();
    std::ranges::sort(all);
    std::vector<std::int64_t> due;
    std::int64_t n = 0;
    for (const std::int64_t centre : part.face_centres()) {
      if (std::ranges::equal_range(all, centre).size() == 1) due.push_back(n);
      ++n;
    }
    return std::ranges::equal(numbering.boundary_faces(), due, {},
                              [&](const Face& face) { return face.element * 2 * dim + face.face; });
  }

 private:
  // Each corner is the centre of the element's vertex and some of the simplex's others.
  void add_elements_of(std::vector<Position> simplex) {
    for (int n = 0; n <= dim; ++n) {
      std::ranges::rotate(simplex, simplex.begin() + 1);
      Element& element = elements.emplace_back();
      for (unsigned c = 0; std::cmp_less(c, corners()); ++c) {
        for (int a = 0; a < dim; ++a) {
          std::int64_t sum = simplex.back()[a];
          for (unsigned other = 0; std::cmp_less(other, dim); ++other)
            sum += (c >> other & 1U) * simplex[other][a];
          element[c][a] = sum / (1 + std::popcount(c));
        }
      }
    }
  }
};

// Returns each node's place, or nothing unless the nodes and the places match one to one.
inline std::optional<std::vector<std::int64_t>> place_of_each_node(
    const Numbering& numbering, const std::vector<std::int64_t>& places) {
  const std::vector<std::int64_t> node_of = numbering.node_of_point();
  std::vector<std::int64_t> place_of(numbering.nodes(), -1);
  for (std::size_t q = 0; q < places.size(); ++q) {
    std::int64_t& place = place_of.at(node_of.at(q));
    if (place >= 0 && place != places[q]) return {};
    place = places[q];
  }
  std::vector<std::int64_t> sorted = place_of;
  sorted.push_back(-1);
  std::sort(sorted.data(), sorted.data() + sorted.size());
  if (std::ranges::adjacent_find(sorted) != sorted.end()) return {};
  return place_of;
}

}  // namespace semtune::test
