// Rewrites a family's file of seeds from the races that one chip has run.
#pragma once

#include <regex>

#include "cache/entry.hpp"
#include "space/seed_file.hpp"
#include "tuner/request.hpp"

namespace semtune::core {

class MeasuredSeeds {
 public:
  explicit MeasuredSeeds(const Family& family) : family_(family) {}

  // The entry must be of a built-in operator, and from a race with no pin.
  void add(const Entry& entry) {
    const Key& key = entry.key;
    const auto problem = make_problem(key.parameters.lx(), settings_behind(key).problem);
    const Target target = target_named(key.arch);
    const Space space(*problem, target, {.reproducible = key.reproducible});
    if (std::ranges::count(space.families(), &family_) == 0) return;
    arch_ = key.arch;
    device_ = key.device;
    text_ = seed_file_of(*problem, family_);
    ++races_;

    std::map<std::string, double> times;
    for (const CandidateResult& result : entry.candidates) {
      if (result.samples > 0) times[result.strategy] = result.time_us;
    }
    std::set<int> raced;
    std::set<std::string> counted;
    for (const Seed& seed : space.seeds_of(family_, entry.effort() == Effort::exhaustive)) {
      const std::string strategy = to_text(seed.strategy);
      if (!times.contains(strategy) || !counted.insert(strategy).second) continue;
      raced.insert(seed.line);
      if (strategy == entry.strategy) ++tallies_[seed.line].won;
    }
    for (const int line : raced) ++tallies_[line].raced;

    double usual = unlimited;
    for (const Strategy& strategy : seeded_strategies(space, Effort::normal)) {
      if (times.contains(to_text(strategy))) usual = std::min(usual, times[to_text(strategy)]);
    }
    constexpr double least_gain = 1.01;
    if (counted.contains(entry.strategy) && least_gain * times[entry.strategy] < usual) {
      Words conditions{"arch=" + arch_, fmt::format("real_bytes={} reproducible={:d}",
                                                    problem->real_bytes(), key.reproducible)};
      for (const auto& [fact, value] : problem->facts(target))
        conditions.push_back(fmt::format("{}={}", fact, value));
      const Words parts = split(entry.strategy, ',');
      added_ += fmt::format("[{}]\n{}  # {}: {:.1f}% faster for {}\n[]\n", join(conditions, " "),
                            join({parts.begin() + 1, parts.end() - 1}, ","), arch_,
                            100 * (usual / times[entry.strategy] - 1), problem->title());
    }
  }

  [[nodiscard]] int races() const { return races_; }

  // The new seeds come first, so that no limit on their number drops them.
  [[nodiscard]] std::string text() const {
    const std::string heading = fmt::format("# {}: written by scripts/measure-seeds", arch_);
    const std::regex earlier(fmt::format("  # {}: won [0-9]+ of [0-9]+", arch_));
    std::string text =
        fmt::format("{}, from {} races on {}.\n{}", heading, races_, device_, added_);
    std::string_view rest = text_;
    for (int number = 1; !rest.empty(); ++number) {
      const std::string line(next_line(rest));
      if (line.starts_with(heading)) continue;
      text += std::regex_replace(line, earlier, "");
      if (const auto tally = tallies_.find(number); tally != tallies_.end())
        text += fmt::format("  # {}: won {} of {}", arch_, tally->second.won, tally->second.raced);
      text += '\n';
    }
    return text;
  }

 private:
  // Counts the races in which a line had a seed, and those that one of its seeds has won.
  struct Tally {
    int raced = 0;
    int won = 0;
  };

  const Family& family_;
  std::string arch_, device_, text_, added_;
  int races_ = 0;
  std::map<int, Tally> tallies_;
};

}  // namespace semtune::core
