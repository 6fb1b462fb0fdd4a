#include "report/page.hpp"

#include "report/race_plot.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {

TEST_CASE("The report shows the race, and a pin that repeats the winner") {
  Sandbox box;
  CHECK(run_semtune({"report"}).exit_status == 1);
  const Json tuned =
      rows_of({"tune", "--lx", "2", "--elements", "1", "--strategy", "simd,width=0,evenodd=0"})[0];
  REQUIRE(run_semtune({"report", "--output", box.path("a b.html")}).exit_status == 0);
  const std::string page = read_file(box.path("a b.html"));
  CHECK(page == run_semtune({"report"}).output);
  CHECK_THAT(page, CONTAINS("<title>lx 2: ") && CONTAINS("prefetch=1") &&
                       (CONTAINS("behind the fastest") || CONTAINS("level with")));
  CHECK_THAT(page, !CONTAINS("src=") && !CONTAINS("href=") && !CONTAINS("<script"));
  CHECK_THAT(page, CONTAINS("/lxd=none"));
  const auto start = page.find("STRATEGY='") + 10;
  box.set("SEMTUNE_STRATEGY", page.substr(start, page.find('\'', start) - start));
  CHECK(tuned["strategy"] == tune_or_load(2).strategy());
}

TEST_CASE("report --output writes through a symbolic link and into a FIFO") {
  Sandbox box;
  rows_of({"tune", "--operator", "scal", "--mode", "no-tune"});
  const std::string page = run_semtune({"report"}).output;
  fs::create_symlink("target.html", box.path("link.html"));
  REQUIRE(run_semtune({"report", "--output", box.path("link.html")}).exit_status == 0);
  CHECK(fs::is_symlink(box.path("link.html")));
  CHECK(read_file(box.path("target.html")) == page);
  const char* through_fifo =
      R"(mkfifo "$1"; timeout 20 cat "$1" & "$0" report --output "$1"; wait)";
  CHECK(core::run_process({"sh", "-c", through_fifo, SEMTUNE_PROGRAM, box.path("fifo")}).output ==
        page);
  CHECK(fs::is_fifo(box.path("fifo")));
}

TEST_CASE("The report of ten thousand entries is a page that a browser opens") {
  std::vector<core::Entry> entries(
      10000, {.key = {.op = "ax_helm", .parameters = {.integers = {{"lx", 8}}}},
              .timing = core::Timing{.time_us = 1, .ceiling_us = 1},
              .candidates = std::vector<core::CandidateResult>(20, {.samples = 1})});
  for (int n = 0; n < std::ssize(entries); ++n) entries[n].key.runtime_version = n;
  const std::string page = core::report_page(entries);
  CHECK(page.size() < 8 << 20);
  CHECK(page.find("Choose fewer with") != std::string::npos);
}

TEST_CASE("The report opens with what is tuned, and with what looks wrong") {
  core::Entry entry{
      .key = {.op = "ax_helm", .precision = "f64", .parameters = {.integers = {{"lx", 8}}}},
      .timing = core::Timing{.time_us = 100, .ceiling_us = 98, .noise = 0.01}};
  const auto summary_of = [](const std::vector<core::Entry>& entries) {
    const std::string page = core::report_page(entries);
    return page.substr(0, page.find("<h3>"));
  };
  CHECK_THAT(summary_of({entry}), CONTAINS("<td>ax_helm<td>f64<td>8<td>1<td>0<td>0.98") &&
                                      CONTAINS("Nothing looks wrong"));
  std::vector<core::Entry> entries(30, entry);
  for (core::Entry& one : entries)
    one.timing = core::Timing{.time_us = 100, .ceiling_us = 50, .noise = 0.1};
  entries.back().candidates = {{.outcome = core::Outcome::wrong}};
  CHECK_THAT(summary_of(entries),
             CONTAINS("noise was 10.0%") && CONTAINS("only 0.50 of the ceiling") &&
                 CONTAINS("1 of its candidates gave wrong") && CONTAINS("41 more"));
}

TEST_CASE("Lines that differ only in their runtimes have different names in the legend") {
  std::vector<core::Entry> entries(
      2, {.key = {.op = "ax_helm", .parameters = {.integers = {{"lx", 8}}}},
          .timing = core::Timing{.time_us = 1, .ceiling_us = 1}});
  entries[1].key.runtime_version = 7;
  CHECK_THAT(core::report_page(entries),
             CONTAINS("runtime 0, kernels </text>") && CONTAINS("runtime 7, kernels </text>"));
}

TEST_CASE("In a race, a candidate's dot lies at its place on the axis") {
  const std::vector<core::CandidateResult> candidates{{.samples = 1, .time_us = 180},
                                                      {.samples = 1, .time_us = 260}};
  const core::RacePlot plot({.time_us = 200}, candidates);
  CHECK_THAT(plot.axis(), CONTAINS(R"(x="22.0" y="12" stroke="none">-10%)"));
  CHECK_THAT(plot.mark(candidates[0]), CONTAINS(R"(cx="22.0")"));
  const std::string axis = plot.axis();
  const std::size_t tick = axis.rfind("x=", axis.find(">30%"));
  CHECK_THAT(plot.mark(candidates[1]),
             CONTAINS("c" + axis.substr(tick, axis.find(' ', tick) - tick)));
  CHECK_THAT(plot.mark({.samples = 1, .time_us = 500}), !CONTAINS("circle"));
}

TEST_CASE("Text from a cache file stays text in the report, and odd numbers stay numbers") {
  const std::string text = "</code><img x='y' z=\"&\">";
  const core::Entry entry{
      .key = {.target_id = text,
              .device = text,
              .op = text,
              .precision = text,
              .parameters = {.integers = {{"lx", 8}, {text, 1}}, .tables = {{"basis", {text}}}},
              .pin = text},
      .strategy = text,
      .timing = core::Timing{},
      .candidates = {{.strategy = text, .reason = text, .samples = 1}}};
  const std::string page = core::report_page({entry});
  CHECK_THAT(page, CONTAINS("&#60;img x=&#39;y&#39; z=&#34;&#38;&#34;&#62;") && !CONTAINS("<img") &&
                       !CONTAINS("nan"));
}

}  // namespace semtune::test
