// A searcher walks a space, and names the few strategies that go to the race.
#pragma once

#include "space/space.hpp"

namespace semtune::core {

// Says what became of a strategy that was proposed.
struct Observation {
  Strategy strategy;
  bool is_built = false;
  bool repeats_another = false;  // it has the machine code and the launches of an earlier one
  // Only a searcher that asks gets a time, and only in a tuning and for a kernel that is right.
  std::optional<double> time_us;
};

// Proposes strategies in rounds, and observes each round before it is asked for the next.
class Searcher {
 public:
  Searcher() = default;
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;
  virtual ~Searcher() = default;

  // A round that has nothing new ends the search.
  virtual std::vector<Strategy> propose() = 0;
  virtual void observe(const Observation& observation) = 0;
  // Chooses among what it has proposed, in the order of preference that settles ties.
  [[nodiscard]] virtual std::vector<Strategy> finalists() const = 0;
  [[nodiscard]] virtual bool needs_times() const { return false; }
};

// Makes searchers, which must not outlive their space. Its name is in the cache's key.
struct SearchMethod {
  std::string name;
  std::function<std::unique_ptr<Searcher>(const Space&, Effort)> start;
};

// Proposes as many seeds as the effort allows, in proportion to the families' shares. At the normal
// effort, each one that repeats another makes room for one more.
SearchMethod seed_search();

// Gives that search's first round. Throws, with the reason, if the space is empty.
inline std::vector<Strategy> seeded_strategies(const Space& space, Effort effort) {
  return seed_search().start(space, effort)->propose();
}

}  // namespace semtune::core
