// mesh_driver sums|all checks sums over the ranks of a mesh that is cut at random. With `all` it
// also checks the nodes on each smaller number of ranks, and the refusals. A fault stops the job.
#include <iostream>
#include <map>
#include <semtune/semtune_mpi.hpp>

#include "kinds/join/unstructured_mesh.hpp"

namespace {

using namespace semtune;
using Integers = std::vector<std::int64_t>;
using test::UnstructuredMesh;

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error(what);
}

// Every rank knows the whole mesh, so that it can tell what is due.
struct CutMesh {
  int rank = 0;
  UnstructuredMesh whole;
  std::vector<UnstructuredMesh> parts;

  // The parts are uneven, and with over three ranks one is empty.
  CutMesh(MPI_Comm comm, int dim, unsigned seed) : whole(dim, seed) {
    int ranks = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    parts.assign(ranks, whole);
    for (UnstructuredMesh& part : parts) part.elements.clear();
    core::Random random(seed);
    for (const auto& element : whole.elements) {
      const std::size_t owner = std::min(random.below(ranks), random.below(2 * parts.size()));
      parts[ranks > 3 && owner == seed % ranks ? (owner + 1) % ranks : owner].elements.push_back(
          element);
    }
  }

  [[nodiscard]] const UnstructuredMesh& own() const { return parts[rank]; }
};

Plan plan_for(const std::string& op, const Numbering& numbering) {
  return tune_or_load(0, Options().op(op).numbering(numbering).mode(Mode::no_tune));
}

void check_part(const CutMesh& mesh, int lx, const mpi::Part& part, const Plan& any_plan) {
  const auto place_of = test::place_of_each_node(part.numbering, mesh.own().places(lx));
  if (!place_of) throw std::runtime_error("the nodes are not those of the coordinates");
  const Integers nodes = part.exchange.nodes();
  const std::vector<int> ranks = part.exchange.ranks();
  std::vector<Integers> shared(mesh.parts.size());
  std::vector<double> sent;
  std::vector<double> due;
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    const std::int64_t place = place_of->at(nodes[n]);
    shared.at(ranks[n]).push_back(place);
    sent.push_back(static_cast<double>(8 * place + mesh.rank));
    due.push_back(static_cast<double>(8 * place + ranks[n]));
  }
  Integers own = *place_of;
  std::ranges::sort(own);
  for (int other = 0; other < std::ssize(shared); ++other) {
    if (other == mesh.rank) continue;
    Integers theirs = mesh.parts[other].places(lx);
    std::ranges::sort(theirs);
    Integers both;
    std::ranges::set_intersection(own, theirs, std::back_inserter(both));
    std::ranges::sort(shared[other]);
    require(shared[other] == both, "the shared nodes are not those of the coordinates");
  }
  Array<double> buffer(any_plan, sent);
  part.exchange.start(any_plan, buffer);
  part.exchange.finish(buffer);
  require(buffer.to_host() == due, "two ranks list their nodes in different orders");
}

void check_nodes(MPI_Comm comm, int ranks, const Plan& any_plan) {
  for (const int dim : {2, 3}) {
    for (int lx = 2; lx <= 10; ++lx) {
      const CutMesh mesh(comm, dim, 10 * ranks + lx);
      const VertexOrder order = lx % 2 == 0 ? VertexOrder::vtk : VertexOrder::tensor;
      const auto part = mpi::Part::from_vertices(comm, lx, mesh.own().vertices(order), order, dim);
      check_part(mesh, lx, part, any_plan);
      require(mesh.whole.has_boundary(mesh.own(), part.numbering), "the boundary is wrong");
      if (lx != 3) continue;
      const auto of_ids = mpi::Part::from_ids(comm, lx, mesh.own().places(lx), Zero::node, dim);
      check_part(mesh, lx, of_ids, any_plan);
      require(mesh.whole.has_boundary(mesh.own(), of_ids.numbering),
              "the boundary of ids is wrong");
    }
  }
}

// Each rank adds its points in their order, and then the ranks are added in theirs.
void check_sums(MPI_Comm comm) {
  constexpr int lx = 3;
  const CutMesh mesh(comm, 3, 1);
  const auto [numbering, exchange] = mpi::Part::from_vertices(
      comm, lx, mesh.own().vertices(VertexOrder::tensor), VertexOrder::tensor);
  core::Random random(2);
  std::vector<double> own_values;
  std::map<std::int64_t, double> totals;
  for (const UnstructuredMesh& part : mesh.parts) {
    std::map<std::int64_t, double> sums;
    for (const std::int64_t place : part.places(lx)) {
      const double value = random.between(-1, 1) / 3;
      sums[place] += value;
      if (&part == &mesh.own()) own_values.push_back(value);
    }
    for (const auto& [place, sum] : sums) totals[place] += sum;
  }
  const Plan pack = plan_for("pack", numbering);
  const Plan pack_nodes = plan_for("pack_nodes", numbering);
  const std::int64_t elements = numbering.elements();
  const Integers node_of = numbering.node_of_point();
  const Integers places = mesh.own().places(lx);
  std::vector<double> own_sums(numbering.nodes());
  for (std::size_t q = 0; q < node_of.size(); ++q) own_sums[node_of[q]] += own_values[q];

  for (const bool gpu_aware : {false, true}) {
    // Only on the CPU is it certain that this MPI can reach the buffers.
    if (gpu_aware && pack.backend() != "cpu") continue;
    exchange.gpu_aware(gpu_aware);
    Array<double> at_points(pack, own_values);
    Array<double> at_nodes(pack, own_sums);
    Array<double> first(pack, exchange.size());
    Array<double> second(pack, exchange.size());
    pack.apply(elements, {first}, {at_points});
    exchange.start(pack, first);
    pack_nodes.apply(elements, {second}, {at_nodes});
    exchange.start(pack_nodes, second);
    exchange.finish(second);
    exchange.finish(first);
    plan_for("unpack", numbering).apply(elements, {at_points}, {first});
    plan_for("gather_scatter", numbering).apply(elements, {at_points}, {});
    plan_for("unpack_nodes", numbering).apply(elements, {at_nodes}, {second});
    const std::vector<double> of_point = at_points.to_host();
    const std::vector<double> of_node = at_nodes.to_host();
    for (std::size_t q = 0; q < places.size(); ++q) {
      require(of_point[q] == totals[places[q]], "a point's sum has other bits");
      require(of_node[node_of[q]] == totals[places[q]], "a node's sum has other bits");
    }
  }
}

template <class Call>
void require_refusal(const std::string& words, const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    require(std::string(error.what()).find(words) != std::string::npos, error.what());
    return;
  }
  require(false, "no refusal says " + words);
}

// Each rank's one quadrilateral is sound by itself.
void check_refusals(MPI_Comm comm, int rank, const Plan& any_plan) {
  const auto create = [&](int lx, const Integers& vertices) {
    return mpi::Part::from_vertices(comm, lx, vertices, VertexOrder::tensor, 2);
  };
  require_refusal("elements 0, 1 and 2 have the same face",
                  [&] { create(3, {0, 1, 2 + 2 * rank, 3 + 2 * rank}); });
  const Integers in_row{2L * rank, 2L * rank + 1, 2L * rank + 2, 2L * rank + 3};
  require_refusal("rank 2: element 2 has a vertex twice",
                  [&] { create(3, rank == 2 ? Integers{4, 5, 6, 6} : in_row); });
  require_refusal("rank 1: the element count",
                  [&] { create(3, rank == 1 ? Integers{1} : in_row); });
  require_refusal("the ranks differ in lx", [&] { create(3 + rank, in_row); });
  const Integers with_zero{0, 1 + rank, 5 + rank, 9 + rank};
  require_refusal("3 points of the ranks have the id 0",
                  [&] { mpi::Part::from_ids(comm, 2, with_zero, Zero::unstated, 2); });
  require(mpi::Part::from_ids(comm, 2, with_zero, Zero::unshared, 2).exchange.size() == 0,
          "an unshared zero is shared");
  require_refusal("make the numbering from vertices", [&] {
    return mpi::Part::from_ids(comm, 2, in_row, Zero::node, 2).numbering.boundary_faces();
  });

  const mpi::Part part = create(3, in_row);
  require_refusal("their neighbours are not known",
                  [&] { return part.numbering.of_faces({{0, 0}}).boundary_faces(); });
  Array<double> buffer(any_plan, part.exchange.size());
  Array<double> short_buffer(any_plan, 1);
  require_refusal("the buffer has 8 bytes", [&] { part.exchange.start(any_plan, short_buffer); });
  Array<float> singles(any_plan, 2 * buffer.size());
  require_refusal("differ in their precision", [&] { part.exchange.start(any_plan, singles); });
  require_refusal("start it first", [&] { part.exchange.finish(buffer); });
  part.exchange.start(any_plan, buffer);
  require_refusal("finish it first", [&] { part.exchange.start(any_plan, buffer); });
}

void run(const std::string& checks) {
  int rank = 0;
  int all = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &all);
  // One rank compiles what all the others then find.
  const Options alone = Options().numbering({3, 1, Integers(27, 1)}).shared_nodes({1});
  const auto compiled = [&](const char* op) {
    return mpi::tune_or_load(MPI_COMM_WORLD, 0, Options(alone).op(op).mode(Mode::no_tune));
  };
  const Plan any_plan = compiled("pack");
  for (const char* op : {"unpack", "pack_nodes", "unpack_nodes", "gather_scatter"}) compiled(op);
  check_sums(MPI_COMM_WORLD);
  for (int ranks = 1; checks == "all" && ranks <= all; ++ranks) {
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, rank, &comm);
    if (comm == MPI_COMM_NULL) continue;
    check_nodes(comm, ranks, any_plan);
    if (ranks == 3) check_refusals(comm, rank, any_plan);
    MPI_Comm_free(&comm);
  }
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    run(argv[1]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return MPI_Finalize();
}
