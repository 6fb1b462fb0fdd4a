// The matrix of -∇²u at one order, with u given on the Dirichlet faces and ∂u/∂n + u on the others.
#pragma once

#include "operators.hpp"
#include "space.hpp"

namespace multigrid {

class Matrix {
 public:
  Space space;
  semtune::Numbering robin_faces;
  Vector x;     // three coordinates for each node
  Vector mass;  // of this rank's elements alone
  // It is 0 at the Dirichlet nodes, so that no correction changes them and no norm counts them.
  Vector inverse_diagonal;
  std::vector<bool> is_dirichlet;

  Matrix(MPI_Comm comm, const Mesh& mesh, int lx)
      : space(comm, mesh, lx),
        robin_faces(space.numbering().of_faces(mesh.robin_faces(space.numbering()))),
        x(space.on_device(mesh.coordinates_of(space.numbering()))),
        mass(space.zeros()),
        inverse_diagonal(space.zeros()),
        laplacian_(
            space.plan(semtune::Options().op(operators::laplacian()).numbering(space.numbering()))),
        robin_(space.plan(Space::untuned().op(operators::robin()).numbering(robin_faces))),
        g_(laplacian_, 6 * space.elements() * lx * lx * lx) {
    set_up_geometry();
    mark_dirichlet_nodes(mesh);
    invert_diagonal();
  }

  // The rows of the Dirichlet nodes mean nothing.
  void apply(Vector& w, const Vector& u) {
    laplacian_.apply(space.elements(), {w}, {u, g_});
    add_robin_term(w, u);
    space.sum_over_ranks(w);
  }

  // It covers only this rank's faces.
  void add_robin_term(Vector& w, const Vector& u) const {
    robin_.apply(robin_faces.elements(), {w}, {u, x});
  }

 private:
  void set_up_geometry() {
    Vector least_jacobian(laplacian_, 1);
    space.plan(Space::untuned().op(operators::geometry()).numbering(space.numbering()))
        .apply(space.elements(), {mass, g_, least_jacobian}, {x});
    if (!(least_jacobian.to_host()[0] > 0)) {
      throw std::runtime_error("an element is inverted or flat at lx " +
                               std::to_string(space.numbering().lx()));
    }
  }

  // A rank may have a node of a Dirichlet face without having that face.
  void mark_dirichlet_nodes(const Mesh& mesh) {
    std::vector<double> marks(space.nodes());
    const semtune::Numbering faces = space.numbering().of_faces(mesh.dirichlet_faces);
    for (const std::int64_t node : faces.node_of_point()) marks[node] = 1;
    for (const double mark : space.summed_over_ranks(marks)) is_dirichlet.push_back(mark > 0);
  }

  void invert_diagonal() {
    semtune::Options options = Space::untuned().assemble(semtune::Assemble::diagonal);
    Vector diagonal = space.zeros();
    space.plan(options.op(operators::laplacian()).numbering(space.numbering()))
        .apply(space.elements(), {diagonal}, {g_});
    // On GLL points the Robin term is diagonal, so its product with ones is its diagonal.
    add_robin_term(diagonal, Vector(robin_, space.nodes(), 1.0));
    space.sum_over_ranks(diagonal);
    std::vector<double> values = diagonal.to_host();
    for (std::size_t n = 0; n < values.size(); ++n) values[n] = is_dirichlet[n] ? 0 : 1 / values[n];
    inverse_diagonal.assign(values);
  }

  semtune::Plan laplacian_, robin_;
  Vector g_;
};

}  // namespace multigrid
