#include "report/summary.hpp"

#include <algorithm>
#include <set>

#include "report/chart.hpp"
#include "report/wording.hpp"

namespace semtune::core {
namespace {

constexpr double low_fraction = 0.7;
constexpr double high_fraction = 1.1;
constexpr double high_noise = 0.05;
constexpr std::size_t max_summary_rows = 200;
constexpr std::size_t max_concerns = 20;

// A wrong kernel comes first, so that it is never among those left out.
enum class Severity : std::uint8_t { wrong, failed, doubtful };

std::vector<std::pair<Severity, std::string>> concerns_about(const Entry& entry) {
  std::vector<std::pair<Severity, std::string>> concerns;
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(entry.candidates, outcome, &CandidateResult::outcome);
  };
  if (const auto wrong = count(Outcome::wrong); wrong > 0)
    concerns.emplace_back(
        Severity::wrong,
        fmt::format("{} of its candidates gave wrong results, and lost for that.", wrong));
  if (const auto failed = count(Outcome::failed); failed > 0)
    concerns.emplace_back(Severity::failed,
                          fmt::format("{} of its candidates did not compile or run.", failed));
  const auto doubt = [&](std::string text) {
    concerns.emplace_back(Severity::doubtful, std::move(text));
  };
  if (entry.format != current_format) {
    doubt("An earlier release tuned it, so it is not served. Tune it again.");
  } else if (entry.timing) {
    const double fraction = fraction_of(*entry.timing);
    if (entry.timing->noise > high_noise)
      doubt(fmt::format("The noise was {:.1f}%. Tune it again on an idle device.",
                        100 * entry.timing->noise));
    if (fraction > 0 && fraction < low_fraction)
      doubt(
          fmt::format("It reaches only {:.2f} of the ceiling. Unless arithmetic limits it, try the "
                      "exhaustive effort.",
                      fraction));
    if (fraction > high_fraction)
      doubt(fmt::format(
          "It reaches {:.2f} of the ceiling, so a cache or another program has affected the times.",
          fraction));
  }
  return concerns;
}

std::string list_of_concerns(const std::vector<Entry>& entries) {
  std::multimap<Severity, std::string> items;
  for (const Entry& entry : entries) {
    const Key& key = entry.key;
    const int lx = key.parameters.lx();
    for (const auto& [severity, text] : concerns_about(entry)) {
      items.emplace(severity,
                    fmt::format("<li><b>{}{}</b>, {}, on {}: {}\n", escaped(key.op),
                                lx > 0 ? fmt::format(" at lx {}", lx) : "",
                                escaped(variant_of(entry)), escaped(key.target_id), text));
    }
  }
  if (items.empty()) return "<p>Nothing looks wrong.</p>\n";
  std::string html = "<p>These look wrong:</p>\n<ul>";
  auto item = items.begin();
  for (std::size_t n = 0; n < std::min(items.size(), max_concerns); ++n) html += (item++)->second;
  if (items.size() > max_concerns)
    html += fmt::format("<li>There are {} more.\n", items.size() - max_concerns);
  return html + "</ul>\n";
}

std::string summary_row(const std::vector<const Entry*>& entries) {
  std::set<int> sizes;
  std::set<std::string> precisions;
  std::set<double> fractions;
  int tuned = 0;
  for (const Entry* entry : entries) {
    if (entry->key.parameters.lx() > 0) sizes.insert(entry->key.parameters.lx());
    precisions.insert(entry->key.precision);
    tuned += entry->timing ? 1 : 0;
    if (entry->timing && fraction_of(*entry->timing) > 0)
      fractions.insert(fraction_of(*entry->timing));
  }
  std::string range = fractions.empty() ? "" : fmt::format("{:.2f}", *fractions.begin());
  if (fractions.size() > 1) range += fmt::format(" to {:.2f}", *fractions.rbegin());
  const Key& key = entries.front()->key;
  return fmt::format("<tr><td>{}<td>{}<td>{}<td>{}<td>{}<td>{}<td>{}\n", escaped(device_of(key)),
                     escaped(key.op), escaped(join({precisions.begin(), precisions.end()})),
                     fmt::join(sizes, ", "), tuned, std::ssize(entries) - tuned, range);
}

std::string table_of_operators(const std::vector<Entry>& entries) {
  std::map<std::pair<std::string, std::string>, std::vector<const Entry*>> groups;
  for (const Entry& entry : entries) groups[{device_of(entry.key), entry.key.op}].push_back(&entry);
  std::string html =
      "<table><tr><th>device<th>operator<th>precision<th>lx<th>tuned<th>not timed<th>of the "
      "ceiling\n";
  auto group = groups.begin();
  for (std::size_t n = 0; n < std::min(groups.size(), max_summary_rows); ++n)
    html += summary_row((group++)->second);
  if (groups.size() > max_summary_rows)
    html += fmt::format("<tr><td>There are {} more.", groups.size() - max_summary_rows);
  return html + "</table>\n";
}

}  // namespace

std::string report_summary(const std::vector<Entry>& entries) {
  return "<h2>Summary</h2>\n" + table_of_operators(entries) + list_of_concerns(entries);
}

}  // namespace semtune::core
