#include "support/file_faults.hpp"
#include "support/mpi.hpp"

#if defined(MPI_DRIVER)
namespace semtune::test {
namespace {

struct Run {
  std::vector<Json> ranks;
  Words operations;
};

Run run_ranks(Sandbox& box, int count, const Words& settings) {
  set_up_mpi(box);
  const core::TemporaryFolder results;
  Words command{"timeout", "300", MPIEXEC, "-n", std::to_string(count), MPI_DRIVER, results.path()};
  command.insert(command.end(), settings.begin(), settings.end());
  Run run;
  run.operations = with_file_faults(box, "", [&] {
    const core::Finished finished = core::run_process(command);
    INFO(finished.errors);
    REQUIRE(finished.exit_status == 0);
  });
  for (const fs::path& file : files_in(results.path(), ".json"))
    run.ranks.push_back(core::parse_json(read_file(file)));
  REQUIRE(std::ssize(run.ranks) == count);
  return run;
}

void check_one_decision(const Run& run, const std::string& source) {
  for (const Json& rank : run.ranks) {
    INFO(rank.dump());
    CHECK(rank["source"] == (&rank == run.ranks.data() ? source : "imported"));
    CHECK(rank["strategy"] == run.ranks[0]["strategy"]);
    CHECK(rank["first_value"] == 1.5);
  }
}

void check_one_error(const Run& run, semtune_status status, const std::string& words) {
  for (const Json& rank : run.ranks) CHECK(rank == run.ranks[0]);
  CHECK(run.ranks[0]["status"] == status);
  CHECK_THAT(run.ranks[0]["message"].get<std::string>(), CONTAINS(words));
}

// The file operations of a failure, a miss, a hit and a pin.
std::vector<std::size_t> operations_with(Sandbox& box, int count) {
  fs::remove_all(box.cache());
  const std::string pin = core::environment("SEMTUNE_BACKEND") == "cpu" ? "simd,exact" : "1d,exact";
  const std::vector<Run> runs{
      run_ranks(box, count, {"mode=load-only"}), run_ranks(box, count, {"1:elements=16384"}),
      run_ranks(box, count, {"1:elements=16384"}), run_ranks(box, count, {"strategy=" + pin})};
  check_one_error(runs[0], SEMTUNE_CACHE_MISS, "rank 0: mode is load-only");
  check_one_decision(runs[1], "tuned");
  CHECK(runs[1].ranks[0]["size_class"] == 17);
  check_one_decision(runs[2], "cache");
  check_one_decision(runs[3], "pinned");
  std::vector<std::size_t> counts;
  for (const Run& run : runs) {
    CHECK_FALSE(run.operations.empty());
    for (const std::string& operation : run.operations) CHECK(operation.starts_with("0 "));
    // Workers that finish together may both find a folder missing.
    counts.push_back(std::ranges::count_if(
        run.operations, [](const auto& op) { return op != "0 access" && op != "0 mkdir"; }));
  }
  return counts;
}

}  // namespace

TEST_CASE("8 MPI ranks make one decision, with the file operations of 2 (CPU)") {
  Sandbox box;
  CHECK(operations_with(box, 8) == operations_with(box, 2));
}

TEST_CASE("4 MPI ranks make one decision, with the file operations of 2 (GPU)", "[gpu]") {
  Sandbox box;
  NEEDS_GPU(box);
  CHECK(operations_with(box, 4) == operations_with(box, 2));
}

TEST_CASE("MPI ranks make one decision for each kind of device") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const Run run = run_ranks(box, 4, {"1:HIP_ON_CPU_ARCH=gfx1030", "3:HIP_ON_CPU_ARCH=gfx1030"});
  check_one_decision({{run.ranks[0], run.ranks[2]}}, "tuned");
  check_one_decision({{run.ranks[1], run.ranks[3]}}, "tuned");
  CHECK(run.ranks[3]["arch"] == "gfx1030");
  check_one_error(
      run_ranks(box, 4, {"2:HIP_ON_CPU_ARCH=gfx908", "2:SEMTUNE_HIPRTC_LIBRARY=/missing"}),
      SEMTUNE_COMPILE_FAILED, "rank 2: ");
}

TEST_CASE("What fails on one MPI rank fails on all, and a cache of its own splits none off") {
  Sandbox box;
  check_one_error(run_ranks(box, 8, {"5:SEMTUNE_MODE=fast"}), SEMTUNE_BAD_ARGUMENT,
                  "rank 5: SEMTUNE_MODE");
  check_one_error(run_ranks(box, 3, {"2:precision=f32"}), SEMTUNE_BAD_ARGUMENT,
                  "differ in lx, operator");
  CHECK_FALSE(fs::exists(box.cache()));
  run_ranks(box, 1, {"mode=no-tune"});
  check_one_decision(run_ranks(box, 2, {"mode=no-tune", "0:cache_dir=none"}), "default");
}

TEST_CASE("A program of another MPI gets an error that names both") {
  Sandbox box;
  const auto check_names_both = [](const std::string& message) {
    CHECK_THAT(message, CONTAINS("Open MPI v") && CONTAINS("MPICH Version: "));
  };
  // Here the program's calls would go to the MPI that libsemtune_mpi needs.
  const core::Finished stopped =
      core::run_process({MPI_DRIVER, box.path("")}, {}, {{"LD_PRELOAD", OWN_MPI " " OTHER_MPI}});
  CHECK(stopped.exit_status == 1);
  check_names_both(stopped.errors);

  set_up_mpi(box);
  core::run_process({MPIEXEC, "-n", "1", "env", std::string("LD_PRELOAD=") + OTHER_MPI, MPI_DRIVER,
                     box.path("")});
  const Json outcome = core::parse_json(read_file(box.path("0.json")));
  CHECK(outcome["status"] == SEMTUNE_RUNTIME_ERROR);
  check_names_both(outcome["message"]);
}

TEST_CASE("Fortran ranks make one decision, number a mesh and exchange its shared nodes") {
  SKIP_UNLESS(SEMTUNE_WITH_FORTRAN, "built without Fortran");
  Sandbox box;
  set_up_mpi(box);
  box.set("SEMTUNE_MODE", "no-tune");
  const std::string output =
      core::run_process({MPIEXEC, "-n", "2", fs::path(MPI_DRIVER).replace_filename("mpi_fortran")})
          .output;
  CHECK_THAT(output, CONTAINS(R"("source":"default")") && CONTAINS(R"("source":"imported")"));
  CHECK_THAT(output, CONTAINS("ids has the shape (4, 1), but needs (4, 2)"));
  CHECK_THAT(output, CONTAINS("sums 1 3 1 3") && CONTAINS("sums 3 2 3 2"));
}

}  // namespace semtune::test
#else
TEST_CASE("The MPI library", "[unsanitized]") { SKIP_UNLESS(false, "built without MPI"); }
#endif
