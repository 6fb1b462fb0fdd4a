// Runs the search on a recorded space, and prints how many evaluations each seed needs to come near
// the best point. The file has a column for each knob, and then `status` and `ms`.
#include <CLI/CLI.hpp>
#include <deque>
#include <iostream>
#include <set>

#include "kinds/raw/expression.hpp"
#include "space/model_search.hpp"
#include "support/deadline.hpp"
#include "support/file.hpp"
#include "support/json.hpp"

namespace {

using namespace semtune::core;

// Holds every point of a space, with its time unless it has failed.
struct Recording {
  Words knobs;
  std::map<Point, std::optional<double>> times;
  double best = unlimited;
};

// Unlike `split`, this keeps the cells that are empty.
Words cells_of(std::string_view line) {
  Words cells = CLI::detail::split(std::string(line), ',');
  for (std::string& cell : cells) cell = trim(cell);
  return cells;
}

Recording read_recording(const std::string& file) {
  const std::string text = read_text(file, std::size_t{1} << 30U);
  std::string_view rest = text;
  if (rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
  const Words heading = cells_of(next_line(rest));
  const std::size_t status = std::ranges::find(heading, "status") - heading.begin();
  const std::size_t time = std::ranges::find(heading, "ms") - heading.begin();
  if (std::max(status, time) == heading.size())
    fail(SEMTUNE_BAD_ARGUMENT, "{} needs the columns status and ms", file);
  Recording recording{.knobs = {heading.begin(), heading.begin() + static_cast<int>(status)}};
  for (int number = 2; !rest.empty(); ++number) {
    const std::string_view line = next_line(rest);
    if (trim(line).empty()) continue;
    try {
      const Words cells = cells_of(line);
      Point point;
      for (std::size_t n = 0; n < status; ++n) point.push_back(std::stoi(cells.at(n)));
      std::optional<double>& ms = recording.times[point];
      if (cells.at(status) == "ok") ms = std::stod(cells.at(time));
      recording.best = std::min(recording.best, ms.value_or(unlimited));
    } catch (const std::logic_error&) {
      fail(SEMTUNE_BAD_ARGUMENT, "line {} of {} lacks a number", number, file);
    }
  }
  return recording;
}

// A comma between brackets belongs to a function.
std::vector<Expression> expressions_in(const std::string& list, const Words& knobs) {
  std::vector<Expression> expressions;
  std::string text;
  for (const std::string& part : split(list, ',')) {
    text += part;
    if (std::ranges::count(text, '(') > std::ranges::count(text, ')')) {
      text += ',';
    } else {
      expressions.emplace_back(std::exchange(text, ""), knobs);
    }
  }
  if (!text.empty() || expressions.size() > 3)
    fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not one to three expressions", list);
  return expressions;
}

Lattice lattice_of(const Recording& recording, const std::string& block,
                   const std::string& per_block) {
  Lattice lattice;
  for (const auto& [point, time] : recording.times) lattice.sample.push_back(point);
  for (std::size_t knob = 0; knob < recording.knobs.size(); ++knob) {
    std::set<int> values;
    for (const Point& point : lattice.sample) values.insert(point[knob]);
    lattice.values.emplace_back(values.begin(), values.end());
  }
  lattice.shape_of = [&recording, threads = expressions_in(block, recording.knobs),
                      covers =
                          expressions_in(per_block.empty() ? block : per_block, recording.knobs)](
                         const Point& point) -> std::optional<BlockShape> {
    if (!recording.times.contains(point)) return std::nullopt;
    const std::vector<std::int64_t> values(point.begin(), point.end());
    BlockShape shape;
    for (const Expression& extent : threads) shape.threads *= extent.with(values);
    for (const Expression& extent : covers) shape.covers.push_back(extent.with(values));
    return shape;
  };
  return lattice;
}

// A point's time becomes known only when `at_once` points are under way, as with that many
// compilers.
Json replay(const Recording& recording, const Lattice& lattice, unsigned seed, int evaluations,
            std::size_t at_once) {
  ModelSearch search(lattice, seed);
  Json row{{"seed", seed}, {"to_5_percent", nullptr}, {"to_1_percent", nullptr}};
  std::deque<Point> under_way;
  for (int done = 1; done <= evaluations && row["to_1_percent"].is_null(); ++done) {
    while (const auto point = under_way.size() < at_once ? search.next() : std::nullopt)
      under_way.push_back(*point);
    if (under_way.empty()) break;
    const std::optional<double> time = recording.times.at(under_way.front());
    search.observe(under_way.front(), time);
    under_way.pop_front();
    const double ratio = time.value_or(unlimited) / recording.best;
    if (ratio <= 1.05 && row["to_5_percent"].is_null()) row["to_5_percent"] = done;
    if (ratio <= 1.01) row["to_1_percent"] = done;
  }
  return row;
}

}  // namespace

int main(int argc, char** argv) try {
  std::string file;
  std::string block;
  std::string per_block;
  unsigned seeds = 20;
  int evaluations = 400;
  std::size_t at_once = 1;
  CLI::App app("Runs the search on a recorded space.");
  app.add_option("space", file, "a CSV file")->required();
  app.add_option("--block", block, "the block's extents, as expressions of the knobs")->required();
  app.add_option("--per-block", per_block, "what a block covers in each direction");
  app.add_option("--seeds", seeds)->capture_default_str()->check(CLI::PositiveNumber);
  app.add_option("--evaluations", evaluations)->capture_default_str()->check(CLI::PositiveNumber);
  app.add_option("--at-once", at_once, "the points that are chosen before the first has a time")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);

  const Recording recording = read_recording(file);
  const Lattice lattice = lattice_of(recording, block, per_block);
  Json rows = Json::array();
  for (unsigned seed = 1; seed <= seeds; ++seed)
    rows.push_back(replay(recording, lattice, seed, evaluations, at_once));
  std::cout << json_text(rows) << '\n';
} catch (const std::exception& error) {
  std::cerr << "replay: " << error.what() << '\n';
  return 1;
}
