#include <set>

#include "support/sandbox.hpp"

namespace semtune::test {

TEST_CASE("Tasks share a case out, a later run resumes, and load-only lists the misses") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_STRATEGY", "kstep,eb=4,pad=0,barrier=block,occupancy=0,address=index");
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
  box.set("SLURM_STEP_NUM_TASKS", "3");
  for (const char* task : {"0", "2"}) {
    box.set("SLURM_PROCID", task);
    CHECK(count(job("10", "auto"), "tuned") == 2);
  }
  // As in the batch script itself.
  box.set("SLURM_STEP_NUM_TASKS", "");
  box.set("SLURM_NTASKS", "3");
  const core::Finished partial = job("10", "load-only");
  CHECK(partial.exit_status == 1);
  CHECK(count(partial, "missing") == 2);
  CHECK_THAT(partial.errors, CONTAINS("ax_helm_vector f64 lx 4 is not stored"));
  CHECK(count(job("10", "auto"), "tuned") == 2);
  CHECK(job("10", "load-only").exit_status == 0);
  CHECK_THAT(job("100000", "load-only").errors, CONTAINS("size_class is 15, not 23"));
  CHECK(json_of(tune_or_load(
            6, Options().op("opgrad").basis(Basis::gauss).elements(10)))["source"] == "cache");
}

TEST_CASE("Without --elements, a case is tuned in every size class") {
  Sandbox box;
  box.set("SEMTUNE_STRATEGY", "simd,width=0,evenodd=0,prefetch=0");
  box.set("OMPI_COMM_WORLD_RANK", "1");
  box.set("OMPI_COMM_WORLD_SIZE", "100");
  std::set<int> classes;
  const std::string sample = SOURCE_DIR "/tests/sem/sample.case";
  for (const Json& row : rows_of({"tune", "--case", sample, "--effort", "quick"})) {
    CHECK(row["lx"] == 4);
    CHECK(row["compiled"] == (classes.empty() ? 2 : 0));
    classes.insert(row["size_class"].get<int>());
  }
  CHECK(classes == std::set{15, 17, 19, 21});
}

TEST_CASE("The offline job outlives a candidate that faults the GPU") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  // One ends the process, as ROCm does, and only at the timed size. The other costs the context.
  const std::string fault =
      GENERATE("if (block_index() > 200) __builtin_trap();",
               "if (thread_index() % 2) block_barrier(); else wave_barrier();");
  box.set("HIP_ON_CPU_EDIT",
          "families/1d.h|const unsigned first|" + fault + " const unsigned first");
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
