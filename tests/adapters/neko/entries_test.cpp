#include <csignal>

#include "adapters/neko/run_driver.hpp"

namespace semtune::test {
namespace {

core::Finished play(const Words& arguments) { return succeeded(call_as_neko(arguments)); }

// Lists the calls in which only semtune's kernels ran, or those in which one of Neko's did.
std::string run_by(const std::string& who, const core::Finished& finished) {
  Words names;
  for (const std::string& line : core::split(finished.output, '\n')) {
    if (line.ends_with(": " + who)) names.push_back(line.substr(0, line.find(':')));
  }
  return core::join(names);
}

void check_aborts(const core::Finished& finished, const std::string& reason) {
  CHECK(finished.signal == SIGABRT);
  CHECK_THAT(finished.errors, CONTAINS(reason));
}

std::string log_with(Sandbox& box, const Named& variables, const std::string& lx = "4") {
  for (const auto& [name, value] : variables) box.set(name, value);
  std::string log = call_as_neko({"f64", "elements", lx, "dudxyz", "gll"}).errors;
  for (const auto& [name, value] : variables) box.set(name, "");
  return log;
}

// A result that differed would be Neko's own, and so pass the driver's test. Hence no warnings.
void check_element_operators(Sandbox& box, const std::string& precision, const std::string& op) {
  box.set("SEMTUNE_LOG", "info");
  const core::Finished finished = play({precision, "elements", "4", op, "gll"});
  CHECK(core::split(finished.output, '\n').size() == (op == "all" ? 9 : 1));
  CHECK_THAT(finished.errors,
             CONTAINS("the Neko adapter (" + precision + ") is in use") &&
                 CONTAINS("took over ax_stress at lx 4: 1 call; 1 checked, 0 differing") &&
                 !CONTAINS("warning"));
}

void check_bases(Sandbox& box) {
  box.set("SEMTUNE_NEKO_CHECK", "off");
  CHECK(run_by("semtune", play({"f64", "elements", "4", "opgrad", "gll", "gauss", "own", "gll"})) ==
        "opgrad gll, opgrad gauss, opgrad own, opgrad gll");
  CHECK(play({"f32", "elements", "4", "cdtp", "gauss"}).output == "cdtp gauss: semtune\n");
  std::map<std::string, int> stored;
  for (const Json& entry : rows_of({"show"})) ++stored[entry["basis"]];
  CHECK(stored["gauss"] == 2);
  CHECK(stored["own"] == 1);
}

// Without checks, the mock's count of calls shows whose kernel has run. Returns the log of a second
// run, with checks.
std::string check_scene(Sandbox& box, const Words& scene, const std::string& left_to_neko) {
  box.set("SEMTUNE_NEKO_CHECK", "off");
  CHECK(run_by("Neko", play(scene)) == left_to_neko);
  box.set("SEMTUNE_NEKO_CHECK", "");
  box.set("SEMTUNE_LOG", "info");
  std::string log = play(scene).errors;
  CHECK_THAT(log, !CONTAINS("warning"));
  return log;
}

void check_gather_scatter(Sandbox& box, const std::string& precision) {
  CHECK_THAT(check_scene(box, {precision, "gather"},
                         "product out, product, other tables out, other tables, other tables in"),
             CONTAINS("took over gather_scatter_min at lx 4: 1 call; 1 checked, 0 differing") &&
                 CONTAINS("took over unpack_copy at lx 4: 4 calls; 2 checked, 0 differing") &&
                 CONTAINS("left to Neko: gather_kernel, since it is a product: 2 calls"));
}

constexpr const char* tensors_left = "another matrix, another matrix along t, 1 from 0";

void check_tensors_and_sums(Sandbox& box, const std::string& precision) {
  CHECK_THAT(check_scene(box, {precision, "tensors"}, tensors_left),
             CONTAINS("took over fdm_do_fast at lx 6: 1 call; 1 checked, 0 differing"));
  CHECK_THAT(check_scene(box, {precision, "sums"},
                         precision == "f64" ? "65 sums, on 65" : "one sum, 65 sums, on 65"),
             CONTAINS("took over glsc3_many: 2 calls; 2 checked, 0 differing") &&
                 CONTAINS("took over project_ortho: 2 calls; 2 checked, 0 differing"));
  box.set("SEMTUNE_NEKO_CHECK", "off");
  CHECK_THAT(run_by("semtune", play({precision, "sums", "1"})), CONTAINS("3 sums"));
}

// Which way wins from the seventh copy on depends on the machine.
void check_copies() {
  CHECK(run_by("semtune", play({"f64", "copies"})) == "large 4, large 5, large 6");
}

}  // namespace

TEST_CASE("The Neko adapter tries threads for a large copy to the host that repeats") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  check_copies();
}

TEST_CASE("The Neko adapter's element operators give the right values (stand-in)") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  check_element_operators(box, "f64", "all");
  // This one takes every sort of matrix.
  check_element_operators(box, "f32", "ax_stress");
  check_bases(box);
}

TEST_CASE(
    "The Neko adapter takes gather-scatter, transfers and sums, and leaves the rest (stand-in)") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  check_gather_scatter(box, "f64");
  for (const char* precision : {"f64", "f32"}) check_tensors_and_sums(box, precision);
}

TEST_CASE("Every entry of the Neko adapter gives the right values (GPU)", "[gpu]") {
  Sandbox box;
  NEEDS_GPU(box);
  box.set("SEMTUNE_MODE", "no-tune");
  for (const char* precision : {"f64", "f32"}) check_element_operators(box, precision, "all");
  check_bases(box);
  for (const char* precision : {"f64", "f32"}) {
    check_gather_scatter(box, precision);
    check_tensors_and_sums(box, precision);
    CHECK(play({precision, "large"}).output == "large: semtune\n");
  }
  check_copies();
  check_aborts(run_as_neko("neko_driver_f32", {"f64", "gather"}), "link it with semtune-neko-f64");
}

TEST_CASE("The Neko adapter finds what the offline job stored") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_EFFORT", "quick");
  box.set("SEMTUNE_LOG", "info");
  rows_of({"tune", "--operator", "dudxyz", "--lx", "4", "--elements", "100"});
  CHECK_THAT(log_with(box, {{"SEMTUNE_MODE", "load-only"}}), CONTAINS("(cache)"));
  CHECK_THAT(log_with(box, {{"NEKO_EB_TUNE", "0"}}), CONTAINS("(tuned)"));
  for (const Json& entry : rows_of({"show"})) {
    for (const Json& candidate : entry["pin"].is_null() ? Json::array() : entry["candidates"]) {
      CHECK_THAT(candidate["strategy"].get<std::string>(), CONTAINS("eb=1,") || !CONTAINS("eb="));
    }
  }
}

TEST_CASE("The adapter honours Neko's variables, and SEMTUNE_STRATEGY beats them") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_LOG", "info");
  box.set("SEMTUNE_NEKO_CHECK", "off");
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "KSTEP"}, {"NEKO_EB", "2"}}),
             CONTAINS("kstep,eb=32,exact"));
  CHECK_THAT(log_with(box, {{"NEKO_EB", "1"}}, "6"), CONTAINS("kstep,eb=7,exact"));
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "1D"}, {"NEKO_CHUNKS", "3"}, {"NEKO_EB", "1"}}),
             CONTAINS("1d,chunk=128,exact"));
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "MFMA"}}), CONTAINS("matrix,"));
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "MFMA"}}, "2"),
             CONTAINS("variables aside") && CONTAINS("(default)"));
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "1D"}, {"SEMTUNE_STRATEGY", "pencil"}}),
             CONTAINS("pencil,eb=1,exact") && !CONTAINS("warning"));
  CHECK_THAT(log_with(box, {{"NEKO_EB", "3"}}),
             CONTAINS("NEKO_EB is '3', but must be from 0 to 2"));
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "fast"}}), CONTAINS("1D, KSTEP, MFMA or DMMA"));
}

TEST_CASE("The Neko adapter takes host pointers, and waits only for a matrix that is new") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  box.set("MOCK_NEKO_ON_HOST", "1");
  CHECK(play({"f64", "elements", "4", "dudxyz", "gll", "gauss", "gll"}).errors.empty());
}

TEST_CASE("The Neko adapter warns if it was loaded in vain") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  CHECK_THAT(play({GENERATE("f64", "f32"), "elements", "4", "none"}).errors,
             CONTAINS("loaded but never called") && CONTAINS("LIBS"));
}

TEST_CASE("On an error the Neko adapter says why, and aborts") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  check_aborts(call_as_neko({"f64", "elements", "4", "ax_helm", "mixed"}),
               "Neko's ax_helm at lx 4: the derivative matrices are not one");
  check_aborts(
      run_as_neko("neko_driver_without_kernels", {"f64", "elements", "4", "dudxyz", "gll"}),
      "does not export hip_dudxyz: link it again");
  box.set("SEMTUNE_NEKO_CHECK", "-2");
  check_aborts(call_as_neko({"f64", "gather"}), "is '-2', but must be on, off or a number");
}

TEST_CASE("A Neko of the other precision is told which adapter to link") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_NEKO_CHECK", "off");
  for (const auto& [nekos, linked] : {std::pair("f64", "f32"), {"f32", "f64"}}) {
    for (const Words& scene : {Words{nekos, "gather"},
                               {nekos, "elements", "4", "dudxyz", "gll"},
                               {nekos, "elements", "5", "cdtp", "gauss"}}) {
      check_aborts(
          run_as_neko(fmt::format("neko_driver_{}", linked), scene),
          fmt::format("linked with semtune-neko-{}: link it with semtune-neko-{}", linked, nekos));
    }
  }
}

TEST_CASE("A matrix that a Neko overwrites is read anew, or else stops the run") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_NEKO_CHECK", "off");
  const std::string entry = GENERATE("dudxyz", "tnsr3d");
  const core::Finished early = play({"f64", "overwrite", entry, "8"});
  CHECK(early.output == "0 wrong\n");
  if (entry == "dudxyz") CHECK_THAT(early.errors, CONTAINS("was overwritten, and is read anew"));
  check_aborts(call_as_neko({"f64", "overwrite", entry, "9"}), "a matrix has been overwritten");
}

TEST_CASE("A Neko whose entries may have another form gets them back unread") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_NEKO_CHECK", "off");
  box.set("SEMTUNE_LOG", "info");
  Words poisoned{"f64", "poison", "glsc3", "glsc3_many", "project_on", "project_ortho"};
  box.set("MOCK_NEKO_VERSION", "2024");
  CHECK_THAT(play(poisoned).errors, CONTAINS("glsc3, since its form in this version is not known"));
  CHECK(run_by("Neko", play({"f64", "tensors"})) == tensors_left);

  box.set("MOCK_NEKO_VERSION", "1.1");
  poisoned.insert(poisoned.end(), {"gather_kernel", "scatter_kernel", "tnsr3d", "fdm_do_fast",
                                   "schwarz_toext3d", "schwarz_toreg3d", "schwarz_extrude"});
  CHECK_THAT(play(poisoned).errors,
             CONTAINS("tnsr3d, since its form in this version is not known"));
  CHECK(play({"f64", "elements", "4", "dudxyz", "gll"}).output == "dudxyz gll: semtune\n");
}

TEST_CASE("Neko keeps the entries whose kernels are not stored, but for the element operators") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_MODE", "load-only");
  const core::Finished finished = play({"f64", "tensors"});
  CHECK(run_by("semtune", finished).empty());
  CHECK_THAT(finished.errors,
             CONTAINS("leaving a kernel to Neko: mode is load-only, and fdm f64 lx 6"));
  for (const char* scene : {"gather", "sums"})
    CHECK(run_by("semtune", play({"f64", scene})).empty());
  check_aborts(call_as_neko({"f64", "elements", "4", "dudxyz", "gll"}), "mode is load-only");
}

// Each digit is the number of runs of Neko's own kernel in one call. A check takes two.
TEST_CASE("The first calls that can show a difference are checked against Neko's own") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  const auto runs_for = [](const std::string& inputs) {
    return play(core::split("f64 checks " + inputs, ' '));
  };
  const core::Finished plain = runs_for("random random random");
  CHECK(plain.output == "220");
  CHECK(plain.errors.empty());
  CHECK(runs_for("zeros zeros zeros random random random").output == "222220");
  CHECK(runs_for("zeros zeros zeros zeros zeros zeros zeros zeros random").output == "222222220");

  const core::Finished not_finite = runs_for("wrong nan nan nan");
  CHECK(not_finite.output == "222");
  CHECK(not_finite.errors.empty());

  const core::Finished wrong = runs_for("random wrong random random");
  CHECK(wrong.output == "231");
  CHECK_THAT(wrong.errors,
             CONTAINS("warning: face_from_other at lx 5 differs from Neko's own result by ") &&
                 CONTAINS("in call 2, and goes back to Neko"));

  box.set("SEMTUNE_NEKO_CHECK", " 1 ");
  const core::Finished once = runs_for("random random");
  CHECK(once.output == "20");
  CHECK_THAT(once.errors, CONTAINS("2 calls; 1 checked, 0 differing"));
  box.set("SEMTUNE_NEKO_CHECK", "On");
  CHECK(runs_for(core::join(Words(11, "random"), " ")).output == "22222222220");
}

TEST_CASE("A sum that differs on another rank goes back to Neko on this one too") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  box.set("MOCK_NEKO_OTHER_RANK_DIFFERS", "1");
  const std::string log = play({"f64", "sums"}).errors;
  for (const std::string entry : {"glsc3", "glsc3_many", "project_on", "project_ortho"})
    CHECK_THAT(log, CONTAINS(entry + " differs from Neko's own result"));
}

TEST_CASE("Sizes that Neko's own kernels do not have are served unchecked", "[unsanitized]") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  CHECK(play({"f64", "large"}).output == "large: semtune\n");
}

}  // namespace semtune::test
