#include <set>

#include "support/mpi.hpp"

namespace semtune::test {

TEST_CASE("A case is compiled ahead, shared out and resumed, and load-only lists the misses",
          "[unsanitized]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const std::string kstep = "kstep,eb=4,pad=0,barrier=block,occupancy=0,address=index";
  box.set("SEMTUNE_STRATEGY", fmt::format("{0};interpolate:{0};interpolate_transposed:{0}", kstep));
  box.set("SEMTUNE_EFFORT", "quick");
  write_file(box.path("a b.case"),
             R"({"case": {"numerics": {"polynomial_order": 3, "dealias": true}}})");
  const auto job = [&](const std::string& elements, const std::string& mode) {
    return run_semtune(
        {"tune", "--case", box.path("a b.case"), "--elements", elements, "--mode", mode, "--json"});
  };
  const auto count = [](const core::Finished& finished, const std::string& source) {
    return std::ranges::count(core::parse_json(finished.output), Json(source),
                              [](const Json& row) { return row["source"]; });
  };
  CHECK_FALSE(rows_of({"compile", "--arch", "gfx90a", "--case", box.path("a b.case")}).empty());
  box.set("SLURM_STEP_NUM_TASKS", "3");
  for (const auto& [task, due] : {std::pair("0", 4), {"2", 3}}) {
    box.set("SLURM_PROCID", task);
    const core::Finished share = job("10", "auto");
    CHECK(count(share, "tuned") == due);
    for (const Json& row : core::parse_json(share.output)) CHECK(row["compiled"] == 0);
  }
  // As in the batch script itself.
  box.set("SLURM_STEP_NUM_TASKS", "");
  box.set("SLURM_NTASKS", "3");
  const core::Finished partial = job("10", "load-only");
  CHECK(partial.exit_status == 1);
  CHECK(count(partial, "missing") == 4);
  CHECK_THAT(partial.errors, CONTAINS("ax_helm_vector f64 lx 4 is not stored"));
  CHECK(count(job("10", "auto"), "tuned") == 4);
  const core::Finished whole = job("10", "load-only");
  INFO(whole.errors);
  CHECK(whole.exit_status == 0);
  CHECK_THAT(job("100000", "load-only").errors, CONTAINS("size_class is 15, not 23"));
  CHECK(json_of(tune_or_load(
            6, Options().op("opgrad").basis(Basis::gauss).elements(10)))["source"] == "cache");
}

TEST_CASE("Without --elements, a case is tuned in every size class") {
  Sandbox box;
  box.set("SEMTUNE_STRATEGY", "simd,width=0,evenodd=0,prefetch=0");
  box.set("SEMTUNE_MEMORY_LIMIT", "160M");
  box.set("OMPI_COMM_WORLD_RANK", "1");
  box.set("OMPI_COMM_WORLD_SIZE", "1000");
  std::set<int> classes;
  const std::string sample = SOURCE_DIR "/tests/case_file/sample.case";
  for (const Json& row : rows_of({"tune", "--case", sample, "--effort", "quick"})) {
    CHECK(row["lx"] == 4);
    CHECK(row["compiled"] == (classes.empty() ? 2 : 0));
    classes.insert(row["size_class"].get<int>());
  }
  CHECK(classes == std::set{15, 17, 19, 21});
}

TEST_CASE("A task names its share, and a check covers every problem") {
  Sandbox box;
  box.set("SLURM_PROCID", "0");
  box.set("SLURM_STEP_NUM_TASKS", "8");
  Words job{"tune", "--operator", "scal,axpy,xpay", "--elements", "1", "--effort", "quick"};
  CHECK_THAT(run_semtune(job).errors, CONTAINS("task 0 of 8: 1 of 3 problems"));
  box.set("SEMTUNE_MODE", "load-only");
  const core::Finished check = run_semtune(job);
  CHECK(check.exit_status == 1);
  CHECK_THAT(check.errors,
             CONTAINS("axpy f64 is not stored") && CONTAINS("xpay f64 is not stored"));
}

TEST_CASE("Each task takes the GPU of its rank on its host") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const auto [rank, size, local_rank] = GENERATE(table<std::string, std::string, std::string>(
      {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
       {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"}}));
  box.set("SLURM_LOCALID", "0");
  box.set(rank, "0");
  box.set(size, "8");
  box.set(local_rank, "5");
  box.set("HIP_ON_CPU_DEVICES", "3");
  const Json rows =
      rows_of({"tune", "--operator", "scal", "--mode", "no-tune", "--backend", "auto"});
  CHECK(rows.at(0)["device_ordinal"] == 2);
}

#if defined(MPIEXEC)
TEST_CASE("A task that fails lets the others of mpirun finish") {
  Sandbox box;
  set_up_mpi(box);
  write_file(box.path("requests/a.json"), R"({"operator": "mass", "lx": 2, "strategy": "kstep"})");
  write_file(box.path("requests/b.json"), R"({"operator": "scal"})");
  // The second task starts after the first has failed, and works for longer than mpirun would wait.
  box.use_compiler_script("sleep 2");
  const core::Finished job =
      core::run_process({"timeout", "300", MPIEXEC, "-n", "2", "sh", "-c",
                         R"(sleep "${OMPI_COMM_WORLD_RANK-0}"; exec "$0" "$@")", SEMTUNE_PROGRAM,
                         "tune", "--mode", "no-tune", "--requests", box.path("requests")});
  CHECK(job.exit_status == 1);
  CHECK_THAT(job.errors, CONTAINS("only on a GPU"));
  CHECK_THAT(job.output, CONTAINS("scal"));
  CHECK(files_in(box.cache(), ".lock").empty());
}
#endif

TEST_CASE("The offline job fails if it cannot store, unless it was told not to") {
  Sandbox box;
  const Words job{"tune", "--operator", "scal", "--elements", "1", "--effort", "quick"};
  write_file(box.cache(), "a file in the folder's place");
  CHECK(run_semtune(job).exit_status == 1);
  for (const char* variable : {"SEMTUNE_CACHE_DIR", "HOME", "XDG_CACHE_HOME"})
    box.set(variable, "");
  const core::Finished homeless = run_semtune(job);
  CHECK(homeless.exit_status == 1);
  CHECK_THAT(homeless.errors, CONTAINS("set HOME"));
  box.set("SEMTUNE_CACHE_DIR", "none");
  CHECK(run_semtune(job).exit_status == 0);
}

TEST_CASE("A case warns when it takes the CPU without being told to") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_DEVICES", "0");
  box.set("CUDA_VISIBLE_DEVICES", "-1");
  const auto log_with = [](const std::string& backend) {
    const std::string sample = SOURCE_DIR "/tests/case_file/sample.case";
    return run_semtune({"tune", "--case", sample, "--mode", "load-only", "--backend", backend})
        .errors;
  };
  CHECK_THAT(log_with("auto"), CONTAINS("no GPU was found"));
  CHECK_THAT(log_with("cpu"), !CONTAINS("no GPU was found"));
}

TEST_CASE("verify prints every row, though a kernel faults the GPU") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const std::string fault = GENERATE(
      "__builtin_trap();", "if (thread_index() % 2) block_barrier(); else wave_barrier();");
  box.set("HIP_ON_CPU_EDIT", "families/1d.h|const Offset first|" + fault + " const Offset first");
  const core::Finished finished =
      run_semtune({"verify", "--lx", "4", "--effort", "quick", "--json"});
  CHECK(finished.exit_status == 1);
  const Json rows = core::parse_json(finished.output);
  CHECK(rows.size() >= 4);
  for (const Json& row : rows)
    CHECK(row["ok"] != row["strategy"].get<std::string>().starts_with("1d"));
}

TEST_CASE("The offline job outlives a candidate that faults the GPU") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  // One ends the process, as ROCm does, and only at the timed size. The other costs the context.
  const std::string fault =
      GENERATE("if (block_index() > 200) __builtin_trap();",
               "if (thread_index() % 2) block_barrier(); else wave_barrier();");
  box.set("HIP_ON_CPU_EDIT", "families/1d.h|const Offset first|" + fault + " const Offset first");
  const Json rows = rows_of({"tune", "--lx", "4,3", "--elements", "1", "--effort", "quick"});
  REQUIRE(rows.size() == 2);
  for (const Json& row : rows) {
    const Json entry = core::parse_json(read_file(row["entry"].get<std::string>()));
    for (const Json& candidate : entry["candidates"]) {
      CHECK((candidate["reason"] == "it faulted the device") ==
            candidate["strategy"].get<std::string>().starts_with("1d"));
    }
  }
}

}  // namespace semtune::test
