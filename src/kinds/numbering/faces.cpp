#include "kinds/numbering/faces.hpp"

#include <array>

namespace semtune::core {
namespace {

// The points of an element that lie on one face, in the order of a face that looks outwards.
std::vector<int> points_on(int face, ElementSize size) {
  const int lx = size.lx;
  const std::array<int, 3> strides{1, lx, lx * lx};
  const int normal = face / 2;
  const bool is_high = face % 2 == 1;
  int first = is_high ? (lx - 1) * strides[normal] : 0;
  int along_r = strides[(normal + 1) % size.dim];
  int along_s = strides[(normal + 2) % size.dim];
  if (size.dim == 3 && !is_high) std::swap(along_r, along_s);
  if (size.dim == 2 && is_high == (normal == 1)) {
    first += (lx - 1) * along_r;
    along_r = -along_r;
  }
  std::vector<int> points(size.points() / lx);
  for (int n = 0; n < std::ssize(points); ++n)
    points[n] = first + n % lx * along_r + n / lx * along_s;
  return points;
}

// A point inside a face belongs to no other, so it shows whether the face has a neighbour.
std::vector<bool> joined_by_inner_points(const Numbering& numbering) {
  const ElementSize size = numbering.element_size();
  std::vector<bool> is_shared(numbering.nodes());
  if (const auto& others = numbering.other_ranks()) {
    for (const std::int32_t node : others->nodes) is_shared[node] = true;
  }
  const int faces = 2 * size.dim;
  const int inner = size.dim == 3 ? size.lx + 1 : size.dim - 1;
  std::vector<bool> joined(numbering.elements() * faces);
  for (int face = 0; face < faces; ++face) {
    const int point = points_on(face, size)[inner];
    for (std::int64_t element = 0; element < numbering.elements(); ++element) {
      const std::int32_t node = numbering.node_of_point()[element * size.points() + point];
      joined[element * faces + face] = is_shared[node] || numbering.points_of(node).size() > 1;
    }
  }
  return joined;
}

std::vector<bool> joined_by_vertices(const Numbering& numbering) {
  const int dim = numbering.element_size().dim;
  std::vector<bool> joined =
      Topology(dim, numbering.node_of_point(), numbering.nodes()).joined_faces();
  const auto& others = numbering.other_ranks();
  if (!others) return joined;
  const auto& faces = others->faces;
  if (!faces) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "at lx 2, ids of points do not say which faces other ranks share: make the numbering from "
         "vertices");
  }
  for (const Face& face : *faces) joined[face.element * 2 * dim + face.face] = true;
  return joined;
}

}  // namespace

std::vector<Face> faces_from(const Numbering& numbering, std::int64_t count,
                             const std::int64_t* pairs) {
  if (count < 0 || count > max_numbered_points) {
    fail(SEMTUNE_BAD_ARGUMENT, "the count is {}, but must be from 0 to {}", count,
         max_numbered_points);
  }
  if (count > 0 && pairs == nullptr) fail(SEMTUNE_BAD_ARGUMENT, "faces is null");
  const int per_element = 2 * numbering.element_size().dim;
  std::vector<Face> faces;
  for (std::int64_t n = 0; n < count; ++n) {
    const std::int64_t element = pairs[2 * n];
    const std::int64_t face = pairs[2 * n + 1];
    if (element < 0 || element >= numbering.elements() || face < 0 || face >= per_element) {
      fail(SEMTUNE_BAD_ARGUMENT,
           "pair {} is element {} and face {}, but both count from 0, and there are {} elements of "
           "{} faces",
           n, element, face, numbering.elements(), per_element);
    }
    faces.push_back({.element = element, .face = static_cast<int>(face)});
  }
  return faces;
}

std::vector<Face> boundary_faces(const Numbering& numbering) {
  if (numbering.is_surface_of_part()) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "these are faces of one rank's part of a mesh, so their neighbours are not known");
  }
  const int dim = numbering.element_size().dim;
  const std::vector<bool> joined = numbering.lx() > 2 || dim == 1
                                       ? joined_by_inner_points(numbering)
                                       : joined_by_vertices(numbering);
  const int per_element = 2 * dim;
  std::vector<Face> faces;
  for (std::int64_t n = 0; n < std::ssize(joined); ++n) {
    if (!joined[n])
      faces.push_back({.element = n / per_element, .face = static_cast<int>(n % per_element)});
  }
  return faces;
}

Numbering numbering_of_faces(const Numbering& numbering, const std::vector<Face>& faces) {
  const ElementSize size = numbering.element_size();
  if (size.dim == 1) fail(SEMTUNE_BAD_ARGUMENT, "the faces of lines are points, and no elements");
  std::array<std::vector<int>, 6> points;
  for (int face = 0; face < 2 * size.dim; ++face) points[face] = points_on(face, size);
  std::vector<std::int32_t> nodes;
  for (const Face& face : faces) {
    for (const int point : points[face.face])
      nodes.push_back(numbering.node_of_point()[face.element * size.points() + point]);
  }
  return numbering.surface(std::ssize(faces), nodes.data());
}

}  // namespace semtune::core
