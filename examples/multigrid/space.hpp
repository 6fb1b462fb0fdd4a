// The nodes of a mesh at one order, on all ranks. Every rank that has a node keeps its whole value.
#pragma once

#include <semtune/semtune_mpi.hpp>

#include "mesh.hpp"

namespace multigrid {

using Vector = semtune::Array<double>;

// All ranks must make the same calls in the same order, even those that have no elements.
class Space {
 public:
  Space(MPI_Comm comm, const Mesh& mesh, int lx)
      : comm_(comm),
        part_(
            semtune::mpi::Part::from_vertices(comm, lx, mesh.vertices, semtune::VertexOrder::vtk)),
        pack_(plan(untuned().op("pack_nodes").numbering(numbering()))),
        unpack_(plan(untuned().op("unpack_nodes").numbering(numbering()))),
        dot_(vector_plan(semtune::Options().op("dot3"))),
        buffer_(pack_, part_.exchange.size()),
        sum_(pack_, 1),
        share_(zeros()) {
    std::vector<double> share = summed_over_ranks(std::vector<double>(nodes(), 1));
    for (double& value : share) value = 1 / value;
    share_.assign(share);
  }

  [[nodiscard]] const semtune::Numbering& numbering() const { return part_.numbering; }
  [[nodiscard]] std::int64_t elements() const { return numbering().elements(); }
  [[nodiscard]] std::int64_t nodes() const { return numbering().nodes(); }
  // It is one over the number of ranks that have the node, so that a sum counts each node once.
  [[nodiscard]] const Vector& share() const { return share_; }

  [[nodiscard]] Vector zeros() const { return {pack_, std::vector<double>(nodes())}; }
  [[nodiscard]] Vector on_device(const std::vector<double>& values) const {
    return {pack_, values};
  }

  // A kernel that runs once, or on few values, is not worth tuning.
  static semtune::Options untuned() { return semtune::Options().mode(semtune::Mode::no_tune); }

  // One rank tunes a kernel, and gives it to the others.
  [[nodiscard]] semtune::Plan plan(const semtune::Options& options) const {
    return semtune::mpi::tune_or_load(comm_, numbering().lx(), options);
  }
  [[nodiscard]] semtune::Plan vector_plan(semtune::Options options) const {
    return semtune::mpi::tune_or_load(comm_, 0, options.elements(nodes()));
  }

  // Turns the sums over this rank's elements into those over all elements.
  void sum_over_ranks(Vector& u) {
    pack_.apply(elements(), {buffer_}, {u});
    part_.exchange.start(pack_, buffer_);
    part_.exchange.finish(buffer_);
    unpack_.apply(elements(), {u}, {buffer_});
  }

  std::vector<double> summed_over_ranks(const std::vector<double>& values) {
    Vector u = on_device(values);
    sum_over_ranks(u);
    return u.to_host();
  }

  [[nodiscard]] double over_ranks(MPI_Op operation, double value) const {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, comm_);
    return value;
  }

  double dot(const Vector& a, const Vector& b) {
    dot_.apply(nodes(), {sum_}, {a, b, share_});
    return over_ranks(MPI_SUM, sum_.to_host()[0]);
  }

 private:
  MPI_Comm comm_;
  semtune::mpi::Part part_;
  semtune::Plan pack_, unpack_, dot_;
  Vector buffer_, sum_, share_;
};

}  // namespace multigrid
