#include "../../benchmarks/measured_seeds.hpp"

#include "support/sandbox.hpp"

namespace semtune::core {

TEST_CASE(
    "Measuring seeds counts their wins, and adds a winner that the normal effort would miss") {
  const Request request(8, {});
  const Target target = target_named("sm_89");
  const Space space = request.space(target);
  const std::string first = to_text(seeded_strategies(space, Effort::normal).front());
  const std::string other =
      "pencil,eb=4,evenodd=1,ahead=4,prefetch=4,relay=1,wide=1,evict=1,occupancy=1,exact";
  const auto after_race = [&](const std::string& winner, double time_of_other) {
    MeasuredSeeds seeds(family_named("pencil"));
    seeds.add({.key = request.key({.target = target, .model = "a card"}, 23),
               .strategy = winner,
               .timing = Timing{.effort = Effort::exhaustive},
               .candidates = {{.strategy = first, .samples = 9, .time_us = 100},
                              {.strategy = other, .samples = 9, .time_us = time_of_other}}});
    return seeds.text();
  };
  const auto with_file = [&](const std::string& text) {
    const_cast<Problem&>(request.problem).own_files["seeds/pencil.txt"] = text;
    return seeded_strategies(space, Effort::normal);
  };
  const std::vector<Strategy> usual = seeded_strategies(space, Effort::normal);
  const std::string confirmed = after_race(first, 99.8);
  CHECK_THAT(confirmed, CONTAINS("from 1 races on a card") && CONTAINS("sm_89: won 1 of 1") &&
                            CONTAINS("sm_89: won 0 of 1"));
  CHECK(with_file(confirmed) == usual);
  CHECK(with_file(after_race(other, 99.5)) == usual);
  const std::vector<Strategy> extended = with_file(after_race(other, 95));
  CHECK(to_text(extended.at(0)) == other);
  CHECK(to_text(extended.at(1)) == first);
}

}  // namespace semtune::core
