// The example in examples/multigrid, and its reader of gmsh's files.
#include <regex>

#include "../examples/multigrid/gmsh.hpp"
#include "support/mpi.hpp"

namespace semtune::test {
namespace {

fs::path pipe_mesh() { return fs::path(SOURCE_DIR) / "examples/multigrid/pipe.msh"; }

// Two sheared hexahedra side by side. The one Dirichlet face has an edge on the second.
constexpr const char* two_hexahedra = R"($MeshFormat
4.1 0 8
$EndMeshFormat
$PhysicalNames
2
2 4 "wall"
2 7 "dirichlet"
$EndPhysicalNames
$Entities
0 0 2 1
1 0 0 0 1 1 0 1 7 0
2 1 0 0 2 1 0 1 4 0
1 0 0 0 2 1 1 0 0
$EndEntities
$Nodes
1 12 1 12
3 1 0 12
1
2
3
4
5
6
7
8
9
10
11
12
0 0 0
0.4 0 0
0.8 0 0
0 0.4 0
0.4 0.4 0
0.8 0.4 0
0.1 0 0.4
0.5 0 0.4
0.9 0 0.4
0.1 0.4 0.4
0.5 0.4 0.4
0.9 0.4 0.4
$EndNodes
$Elements
3 4 1 4
2 1 3 1
1 1 2 5 4
2 2 3 1
2 2 3 6 5
3 1 5 2
3 1 2 5 4 7 8 11 10
4 2 3 6 5 8 9 12 11
$EndElements
)";

}  // namespace

TEST_CASE("The multigrid example reads a rank's share of a gmsh file, or says why not") {
  Sandbox box;
  const auto read = [&](const std::string& text, int rank = 0, int ranks = 1) {
    write_file(box.path("mesh.msh"), text);
    return multigrid::GmshFile(box.path("mesh.msh")).share_of(rank, ranks);
  };
  const auto with = [](const char* pattern, const char* replacement) {
    return std::regex_replace(two_hexahedra, std::regex(pattern), replacement);
  };
  for (const std::string& text : {std::string(two_hexahedra), with("\n", "\r\n")}) {
    const multigrid::Mesh first = read(text, 0, 2);
    REQUIRE(first.dirichlet_faces.size() == 1);
    CHECK(first.dirichlet_faces[0].face == 4);
    const multigrid::Mesh second = read(text, 1, 2);
    CHECK(second.vertices == std::vector<std::int64_t>{2, 3, 6, 5, 8, 9, 12, 11});
    REQUIRE(second.coordinates.size() == 24);
    CHECK(second.coordinates[21] == 0.9);
    CHECK(second.dirichlet_faces.empty());
  }
  CHECK(read(read_file(pipe_mesh())).dirichlet_faces.size() == 24);

  CHECK_THROWS_WITH(multigrid::GmshFile(box.path("none.msh")), CONTAINS("cannot be opened"));
  CHECK_THROWS_WITH(read(with("4.1 0 8", "2.2 0 8")), CONTAINS("MSH 4.1 ASCII"));
  CHECK_THROWS_WITH(read(with("4.1 0 8", "4.1 1 8")), CONTAINS("MSH 4.1 ASCII"));
  CHECK_THROWS_WITH(read(with("3 1 5 2", "3 1 4 2")), CONTAINS("type 4, but only hexahedra"));
  CHECK_THROWS_WITH(read(with("3 1 5 2", "2 3 3 2")), CONTAINS("no hexahedra"));
  CHECK_THROWS_WITH(read(with("9 12 11", "9 13 11")), CONTAINS("lacks node 13"));
  CHECK_THROWS_WITH(read(with("9 12 11", "9 12")), CONTAINS("a number is missing"));
  CHECK_THROWS_WITH(read(with("4 2 3 6[^!]*", "")), CONTAINS("ends too soon"));
}

TEST_CASE("The multigrid example converges spectrally, and alike on 1, 2 and 5 ranks",
          "[unsanitized]") {
#if defined(MPI_DRIVER)
  Sandbox box;
  set_up_mpi(box);
  box.set("SEMTUNE_MODE", "no-tune");
  box.set("OMP_NUM_THREADS", "1");
  struct Outcome {
    int iterations;
    double error;
  };
  const auto solve = [&](const fs::path& mesh, int lx, int ranks) {
    const core::Finished finished =
        core::run_process({"timeout", "300", MPIEXEC, "-n", std::to_string(ranks),
                           fs::path(SEMTUNE_PROGRAM).replace_filename("example_multigrid"), mesh,
                           std::to_string(lx), box.path("u")});
    INFO(finished.output << finished.errors);
    REQUIRE(finished.exit_status == 0);
    std::smatch found;
    REQUIRE(std::regex_search(finished.output, found,
                              std::regex(R"(iterations (\d+)  largest error (\S+))")));
    return Outcome{std::stoi(found[1]), std::stod(found[2])};
  };
  const auto check_alike = [](const Outcome& shared, const Outcome& alone) {
    CHECK(std::abs(shared.iterations - alone.iterations) <= 1);
    CHECK(std::abs(shared.error / alone.error - 1) < 1e-3);
  };

  // These orders are the levels of the last, so they need few further kernels.
  const Outcome at_2 = solve(pipe_mesh(), 2, 1);
  const Outcome at_3 = solve(pipe_mesh(), 3, 1);
  const Outcome at_6 = solve(pipe_mesh(), 6, 1);
  CHECK(at_3.error < at_2.error / 4);
  CHECK(at_6.error < at_3.error / 500);
  CHECK(at_6.iterations <= 45);
  for (const int ranks : {2, 5}) check_alike(solve(pipe_mesh(), 6, ranks), at_6);
  CHECK_THAT(read_file(box.path("u.pvtu")), CONTAINS("\"u_4.vtu\""));
  CHECK_THAT(read_file(box.path("u_4.vtu")), CONTAINS("NumberOfCells=\"1250\""));

  // One rank is empty, and one has Dirichlet nodes but no Dirichlet face.
  write_file(box.path("two.msh"), two_hexahedra);
  check_alike(solve(box.path("two.msh"), 3, 3), solve(box.path("two.msh"), 3, 1));
#else
  SKIP_UNLESS(false, "built without MPI");
#endif
}

}  // namespace semtune::test
