// Solves the problem of poisson.cpp over MPI ranks: mpirun -n 3 example_poisson_mpi [FILE]
// Each rank has some layers of elements. The elements beside other ranks go first, so that their
// nodes travel while the rest are worked on. With a file, it writes the solution at every point.
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <numeric>

#include "poisson_problem.hpp"

namespace {

constexpr int lx = 8;
constexpr int across = 6;

// Sends the sums of the shared nodes to the neighbours, and adds theirs in. The buffers go through
// the host, which any MPI can do; one that knows the GPU could take them as they are.
class Exchange {
 public:
  Exchange(const DeformedBox& box, const semtune::Numbering& numbering,
           const std::vector<int>& neighbours, const std::vector<std::int64_t>& shared)
      : elements_(box.elements),
        per_neighbour_(neighbours.empty() ? 0
                                          : static_cast<int>(shared.size() / neighbours.size())),
        pack_(semtune::tune_or_load(
            lx, semtune::Options().op("pack").numbering(numbering).shared_nodes(shared))),
        unpack_(semtune::tune_or_load(
            lx, semtune::Options().op("unpack").numbering(numbering).shared_nodes(shared))),
        buffer_(pack_, shared.size()),
        received_(shared.size()) {
    const int count = static_cast<int>(neighbours.size());
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, count, neighbours.data(), MPI_UNWEIGHTED, count,
                                   neighbours.data(), MPI_UNWEIGHTED, MPI_INFO_NULL, 0,
                                   &neighbourhood_);
  }

  void add_to(Vector& w, const std::function<void()>& meanwhile) {
    pack_.apply(elements_, {buffer_}, {w});
    const std::vector<double> sent = buffer_.to_host();
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ineighbor_alltoall(sent.data(), per_neighbour_, MPI_DOUBLE, received_.data(),
                           per_neighbour_, MPI_DOUBLE, neighbourhood_, &request);
    meanwhile();
    MPI_Wait(&request, MPI_STATUS_IGNORE);  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): it does
                                            // not know that call.
    buffer_.assign(received_);
    unpack_.apply(elements_, {w}, {buffer_});
  }

 private:
  std::int64_t elements_;
  int per_neighbour_;
  semtune::Plan pack_, unpack_;
  Vector buffer_;
  std::vector<double> received_;
  MPI_Comm neighbourhood_ = MPI_COMM_NULL;  // it lasts until MPI_Finalize
};

// Says which cells one rank has, and what it shares.
struct Layers {
  std::vector<int> cells, neighbours;
  std::vector<std::int64_t> shared_ids;  // a plane for each neighbour
  std::vector<std::int32_t> outer_elements, inner_elements;

  Layers(int rank, int ranks) {
    constexpr int layer_cells = across * across;
    constexpr std::int64_t side = across * (lx - 1) + 1;
    const int first = across * rank / ranks;
    const int end = across * (rank + 1) / ranks;
    for (const auto& [neighbour, face] : {std::pair(rank - 1, first), std::pair(rank + 1, end)}) {
      if (neighbour < 0 || neighbour == ranks) continue;
      neighbours.push_back(neighbour);
      for (std::int64_t n = 0; n < side * side; ++n)
        shared_ids.push_back(1 + n + side * side * (lx - 1) * face);
    }
    for (int cell = first * layer_cells; cell < end * layer_cells; ++cell) {
      const int layer = cell / layer_cells;
      const bool is_outer = (layer == first && rank > 0) || (layer == end - 1 && rank < ranks - 1);
      (is_outer ? outer_elements : inner_elements)
          .push_back(static_cast<std::int32_t>(cells.size()));
      cells.push_back(cell);
    }
  }
};

// Adds up all ranks' terms, and leaves the sum on the device.
void sum_over_ranks(const semtune::Plan& plan, const Vector& terms, double* sum) {
  const std::vector<double> own = terms.to_host();
  double total = std::accumulate(own.begin(), own.end(), 0.0);
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (semtune_copy_to_device(plan.get(), sum, &total, sizeof(total)) != SEMTUNE_SUCCESS)
    throw std::runtime_error(semtune_last_error());
}

void write_in_order_of_ranks(const char* file, const std::vector<double>& values, int rank,
                             int ranks) {
  for (int turn = 0; turn < ranks; ++turn) {
    if (turn == rank) {
      std::ofstream(file, std::ios::binary | (rank == 0 ? std::ios::trunc : std::ios::app))
          .write(reinterpret_cast<const char*>(values.data()),
                 static_cast<std::streamsize>(values.size() * sizeof(double)));
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

void solve(int rank, int ranks, const char* file) {
  if (ranks > across) throw std::runtime_error("there are more ranks than layers of elements");
  const Layers layers(rank, ranks);
  const DeformedBox box(lx, across, layers.cells);
  const semtune::Numbering numbering(lx, box.elements, box.ids);
  Exchange exchange(box, numbering, layers.neighbours, layers.shared_ids);
  const PoissonProblem problem(box, numbering, [&](Vector& w) { exchange.add_to(w, [] {}); });

  const semtune::Plan laplacian = semtune::tune_or_load(
      lx, semtune::Options().op(laplacian_with_energy()).numbering(numbering).element_list(true));
  const semtune::Plan dot3 =
      semtune::tune_or_load(0, semtune::Options().op("dot3").elements(numbering.nodes()));
  const semtune::Array<std::int32_t> outer(laplacian, layers.outer_elements);
  const semtune::Array<std::int32_t> inner(laplacian, layers.inner_elements);
  Vector energies(laplacian, 2);
  const auto matrix = [&, &g = problem.g](const Vector& p, Vector& w, double* pw,
                                          void* /*stream*/) {
    const auto apply_on = [&](const semtune::Array<std::int32_t>& list, double* energy) {
      laplacian.apply(static_cast<std::int64_t>(list.size()), {w, energy},
                      {p, g[0], g[1], g[2], g[3], g[4], g[5], list});
    };
    apply_on(outer, energies.data());
    exchange.add_to(w, [&] { apply_on(inner, energies.data() + 1); });
    sum_over_ranks(laplacian, energies, pw);
  };

  // r·z is the sum of z² times the diagonal, in which a shared node counts half on each of its
  // ranks.
  const std::vector<std::int64_t> node = numbering.node_of_point();
  std::vector<double> weights(numbering.nodes());
  for (std::size_t q = 0; q < node.size(); ++q) {
    const bool is_shared =
        std::binary_search(layers.shared_ids.begin(), layers.shared_ids.end(), box.ids[q]);
    if (!box.on_boundary[q])
      weights[node[q]] = (is_shared ? 0.5 : 1) / problem.inverse_diagonal[node[q]];
  }
  const Vector weight(dot3, weights);
  Vector own_rz(dot3, 1);
  ConjugateGradients solver(numbering, lx, box.elements, problem.inverse_diagonal, matrix,
                            [&](const Vector& z, double* rz) {
                              dot3.apply(numbering.nodes(), {own_rz}, {z, z, weight});
                              sum_over_ranks(dot3, own_rz, rz);
                            });

  const std::vector<double> solution = problem.solve_with(solver);
  double error = problem.largest_error(solution);
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) std::printf("%d ranks  largest error %.1e\n", ranks, error);
  if (file == nullptr) return;
  std::vector<double> at_points(node.size());
  for (std::size_t q = 0; q < node.size(); ++q) at_points[q] = solution[node[q]];
  write_in_order_of_ranks(file, at_points, rank, ranks);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    solve(rank, ranks, argc > 1 ? argv[1] : nullptr);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
