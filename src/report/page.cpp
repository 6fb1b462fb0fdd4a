#include "report/page.hpp"

#include <algorithm>

#include "report/chart.hpp"
#include "report/race_plot.hpp"
#include "report/search_plot.hpp"
#include "report/summary.hpp"
#include "report/wording.hpp"
#include "space/pin.hpp"

namespace semtune::core {
namespace {

constexpr std::string_view head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>semtune report</title>
<style>
:root { color-scheme: light dark; --page: #fff; --ink: #222; --faint: #8883; }
@media (prefers-color-scheme: dark) { :root { --page: #15181d; --ink: #dde; } }
body { background: var(--page); color: var(--ink); font: 15px/1.4 sans-serif; max-width: 92em; margin: 1em auto; padding: 0 1em; }
.chart { max-width: 100%; height: auto; }
details { border-top: 1px solid var(--faint); padding: .3em 0; overflow-x: auto; }
summary { cursor: pointer; }
code { font-size: 12px; white-space: nowrap; }
.pin { user-select: all; background: var(--faint); padding: .2em .4em; }
table { border-collapse: collapse; font-size: 13px; }
th, td { padding: 1px 8px; text-align: left; }
.number { text-align: right; white-space: nowrap; }
.axis { display: block; fill: currentColor; stroke: currentColor; font-size: 11px; font-weight: normal; text-anchor: middle; }
.race { display: block; fill: #0a84c8; stroke: #0a84c8; stroke-width: 2; }
.noise { fill: #e69f00; stroke: #e69f00; stroke-width: 1; opacity: .5; }
.search { display: block; max-width: 100%; height: auto; fill: currentColor; font-size: 13px; }
.search path { fill: none; stroke-linecap: round; }
.search rect { fill: #0a84c8; }
.rule { stroke: var(--faint); }
.dots { stroke: #0a84c8; stroke-width: 4; opacity: .7; }
.best { stroke: #e69f00; stroke-width: 2; }
.out { stroke: #d55e00; stroke-width: 1.5; }
.winner { font-weight: bold; }
.wrong, .failed { color: #d55e00; }
</style>
<h1>semtune report</h1>
)";

constexpr std::string_view how_to_read =
    R"(<p>The ceiling is a plain streaming kernel with the same reads and writes. In each race below, a dot is
a candidate's time in percent behind the winner, its line is the spread of its samples, and the band is the
noise around the winner. An arrow stands for a candidate that takes over twice as long.</p>
)";

// These keep the page to a size that a browser opens, however large the cache is.
constexpr std::size_t max_table_bytes = std::size_t{2} << 20U;
constexpr std::size_t max_page_bytes = std::size_t{7} << 20U;
constexpr std::size_t max_table_rows = 1000;
constexpr std::size_t max_chart_lines = 24;

std::string race_table(const Entry& entry, const Timing& timing) {
  std::vector<CandidateResult> candidates = entry.candidates;
  std::ranges::stable_sort(
      candidates, {}, [](const CandidateResult& t) { return std::pair(t.outcome, t.time_us); });
  candidates.resize(std::min(candidates.size(), max_table_rows));
  const RacePlot plot(timing, candidates);
  std::string html = fmt::format(
      R"(<table><tr><th>strategy<th class="number">µs<th>{}<th class="number">registers<th class="number">scratch<th>outcome)",
      plot.axis());
  for (const CandidateResult& candidate : candidates) {
    html += fmt::format(
        "\n"
        R"(<tr class="{0}"><td><code>{1}</code><td class="number">{2}<td>{3}<td class="number">{4}<td class="number">{5}<td>{0}{6}{7})",
        name_of(candidate.outcome), escaped(candidate.strategy),
        candidate.samples > 0
            ? fmt::format("{:.1f} ± {:.1f}%", candidate.time_us, 100 * candidate.spread)
            : "",
        plot.mark(candidate), candidate.registers, candidate.scratch_bytes,
        candidate.reason.empty() ? "" : ": ", escaped(candidate.reason));
  }
  return html + "</table>";
}

std::string result_of(const Timing& timing) {
  const std::string fraction = timing.ceiling_us > 0
                                   ? fmt::format("{:.3f} of the ceiling", fraction_of(timing))
                                   : "no ceiling measured";
  return fmt::format("{:.1f} µs, {}, noise {:.2f}%", timing.time_us, fraction, 100 * timing.noise);
}

std::string details_of(const Entry& entry, const std::string& table, bool open) {
  const Key& key = entry.key;
  const std::string result = entry.timing ? result_of(*entry.timing) : "not timed";
  const std::string scope =
      is_users_kernel(key) ? key.op : scope_of_problem(key.op, key.precision, key.parameters);
  return fmt::format(
      R"(<details{}><summary>{}{}: {}</summary><p>To repeat it: <code class="pin">SEMTUNE_STRATEGY='{}'</code></p>{}</details>)"
      "\n",
      open ? " open" : "",
      key.parameters.lx() > 0 ? fmt::format("<b>lx {}</b>, ", key.parameters.lx()) : "",
      escaped(variant_of(entry)), result, escaped(scope + ":" + entry.strategy), table);
}

std::string chart_of(const std::vector<const Entry*>& entries) {
  // Entries of other kernels or runtimes get lines of their own.
  std::map<std::tuple<std::string, std::string, int>, Series> lines;
  for (const Entry* entry : entries) {
    if (!entry->timing || entry->timing->ceiling_us == 0 || entry->key.parameters.lx() == 0)
      continue;
    Series& line = lines[{variant_of(*entry), entry->key.kernels_hash, entry->key.runtime_version}];
    line.name = variant_of(*entry);
    line.fractions[entry->key.parameters.lx()] = fraction_of(*entry->timing);
  }
  std::vector<Series> series;
  series.reserve(lines.size());
  std::map<std::string, int> namesakes;
  for (const auto& [identity, line] : lines) ++namesakes[line.name];
  for (auto& [identity, line] : lines) {
    const auto& [variant, kernels, runtime] = identity;
    if (namesakes[variant] > 1)
      line.name += fmt::format(", runtime {}, kernels {}", runtime, kernels.substr(0, 8));
    series.push_back(line);
  }
  std::string title = "Fraction of the ceiling";
  if (series.size() > max_chart_lines) {
    title += fmt::format(" ({} of {} lines)", max_chart_lines, series.size());
    series.resize(max_chart_lines);
  }
  return series.empty() ? "" : fraction_chart(title, series);
}

// Collects the page's sections. Past its limits it leaves out the races, and then whole entries.
class Body {
 public:
  void add_section(const std::string& device, const std::string& op,
                   const std::vector<const Entry*>& entries) {
    if (!is_full()) {
      if (std::exchange(device_, device) != device)
        html_ += fmt::format("<h2>{}</h2>\n", escaped(device));
      html_ += fmt::format("<h3>{}</h3>\n{}", escaped(op), chart_of(entries));
    }
    for (const Entry* entry : entries) add_entry(*entry, entry == entries.front());
  }

  [[nodiscard]] std::string html() const {
    if (without_race_ + left_out_ == 0) return html_;
    return fmt::format(
               "<p><b>To keep this page small, {} entries are shown without their races, and {} "
               "are "
               "left out. Choose fewer with --operator, --precision or --lx.</b></p>\n",
               without_race_, left_out_) +
           html_;
  }

 private:
  [[nodiscard]] bool is_full() const { return html_.size() > max_page_bytes; }

  void add_entry(const Entry& entry, bool open) {
    if (is_full()) {
      ++left_out_;
      return;
    }
    std::string table;
    if (entry.timing && table_bytes_ < max_table_bytes)
      table = search_plots(entry) + race_table(entry, *entry.timing);
    if (entry.timing && table.empty()) ++without_race_;
    table_bytes_ += table.size();
    html_ += details_of(entry, table, open);
  }

  std::string html_;
  std::string device_;  // of the last section
  std::size_t table_bytes_ = 0;
  int without_race_ = 0;
  int left_out_ = 0;
};

}  // namespace

std::string report_page(const std::vector<Entry>& entries) {
  std::map<std::string, std::map<std::string, std::vector<const Entry*>>> devices;
  for (const Entry& entry : entries) devices[device_of(entry.key)][entry.key.op].push_back(&entry);
  Body body;
  for (const auto& [device, operators] : devices) {
    for (const auto& [op, section] : operators) body.add_section(device, op, section);
  }
  return fmt::format("{}{}{}{}</html>\n", head, report_summary(entries), how_to_read, body.html());
}

}  // namespace semtune::core
