// Numberings from vertices, and their faces.
#include "kinds/join/unstructured_mesh.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

using Vertices = std::vector<std::int64_t>;

// A row of elements along x, whose ends are joined if `period` is its length.
Vertices row_of(int elements, int period, int dim) {
  Vertices vertices;
  for (int element = 0; element < elements; ++element) {
    for (int c = 0; c < (dim == 2 ? 4 : 8); ++c)
      vertices.push_back(4 * ((element + c % 2) % period) + c / 2);
  }
  return vertices;
}

void check_refused(const Vertices& vertices, const std::string& words, int dim = 3,
                   VertexOrder order = VertexOrder::tensor) {
  check_fails(SEMTUNE_BAD_ARGUMENT, words,
              [&] { Numbering::from_vertices(3, vertices, order, dim); });
}

}  // namespace

TEST_CASE("The nodes and the boundary from vertices are those that the coordinates give") {
  for (const int dim : {2, 3}) {
    for (int lx = 2; lx <= 10; ++lx) {
      INFO("dim " << dim << ", lx " << lx);
      const UnstructuredMesh mesh(dim, lx);
      const VertexOrder order = lx % 2 == 0 ? VertexOrder::vtk : VertexOrder::tensor;
      const Numbering numbering = Numbering::from_vertices(lx, mesh.vertices(order), order, dim);
      CHECK(place_of_each_node(numbering, mesh.places(lx)).has_value());
      CHECK(mesh.has_boundary(mesh, numbering));
    }
  }
}

TEST_CASE("A mesh that its vertices cannot describe is refused, with the elements' numbers") {
  for (const int dim : {2, 3}) {
    check_refused(row_of(1, 1, dim), "element 0 has a vertex twice", dim);
    check_refused(row_of(2, 2, dim), "periodic direction has at least three", dim);
    CHECK(Numbering::from_vertices(3, row_of(3, 3, dim), VertexOrder::tensor, dim).nodes() ==
          (dim == 2 ? 18 : 54));
  }
  check_refused(row_of(2, 9, 3), "elements 0 and 1 share vertices", 3, VertexOrder::vtk);
  Vertices three = row_of(2, 9, 3);
  three.insert(three.end(), {4, 20, 5, 21, 6, 22, 7, 23});
  check_refused(three, "elements 0, 1 and 2 have the same face");
  three.back() = -1;
  check_refused(three, "element 2 has the vertex -1");
  three.pop_back();
  check_refused(three, "there are 23 vertices");
  check_refused({}, "a mesh of vertices has 2 or 3", 1);

  // Three elements close round the edge from 0 to 1, and a fourth has those two vertices as well.
  Vertices ring{0, 1, 2, 3, 4, 5, 8, 9, 0, 1, 4, 5, 6, 7, 10, 11, 0, 1, 6, 7, 2, 3, 12, 13};
  CHECK_NOTHROW(Numbering::from_vertices(3, ring, VertexOrder::tensor));
  ring.insert(ring.end(), {0, 1, 14, 15, 16, 17, 18, 19});
  check_refused(ring, "elements 0 and 3 share vertices");
}

TEST_CASE("The numbering of a face looks outwards, and a face that is not there is refused") {
  const auto vertices_of = [](int dim, int face) {
    Vertices corners(dim == 2 ? 4 : 8);
    std::iota(corners.begin(), corners.end(), 0);
    return Numbering::from_nodes(2, corners, -1, dim).of_faces({{0, face}}).node_of_point();
  };
  const std::vector<Vertices> lines{{2, 0}, {1, 3}, {0, 1}, {3, 2}};
  const std::vector<Vertices> squares{{0, 4, 2, 6}, {1, 3, 5, 7}, {0, 1, 4, 5},
                                      {2, 6, 3, 7}, {0, 2, 1, 3}, {4, 5, 6, 7}};
  for (int face = 0; face < 4; ++face) CHECK(vertices_of(2, face) == lines[face]);
  for (int face = 0; face < 6; ++face) CHECK(vertices_of(3, face) == squares[face]);
  check_fails(SEMTUNE_BAD_ARGUMENT, "pair 0 is element 0 and face 6", [&] { vertices_of(3, 6); });

  const Numbering cube = Numbering::from_vertices(2, row_of(1, 9, 3), VertexOrder::tensor);
  CHECK(cube.of_faces(cube.boundary_faces()).boundary_faces().empty());
  std::array<std::int64_t, 2> pair{};
  std::int64_t count = 0;
  CHECK(semtune_numbering_boundary_faces(cube.get(), pair.data(), 1, &count) ==
        SEMTUNE_BAD_ARGUMENT);
  CHECK(count == 6);
}

}  // namespace semtune::test
