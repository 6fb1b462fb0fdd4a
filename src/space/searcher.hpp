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

// Proposes strategies in rounds. One that needs no times observes each round before it is asked for
// the next. One that does is asked whenever a compiler is idle, and may observe what an earlier run
// has tried.
class Searcher {
 public:
  Searcher() = default;
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;
  virtual ~Searcher() = default;

  // A round that has nothing new ends the search, once all earlier ones are observed. No budget
  // cuts the first round short.
  virtual std::vector<Strategy> propose() = 0;
  virtual void observe(const Observation& observation) = 0;
  // Chooses among what it has proposed, in the order of preference that settles ties.
  [[nodiscard]] virtual std::vector<Strategy> finalists() const = 0;
  [[nodiscard]] virtual bool needs_times() const { return false; }
};

// Says what a searcher starts from.
struct SearchStart {
  Effort effort = Effort::normal;
  bool may_learn = false;  // kernels will be timed, and there is a budget for more than the seeds
  std::vector<Strategy> hints;  // they have done well at other sizes, or on other chips
};

// Makes searchers, which must not outlive their space. Its name is in the cache's key.
struct SearchMethod {
  std::string name;
  std::function<std::unique_ptr<Searcher>(const Space&, const SearchStart&)> start;
};

// Proposes as many seeds as the effort allows, in proportion to the families' shares. At the normal
// effort, each one that repeats another makes room for one more.
std::unique_ptr<Searcher> make_seed_searcher(const Space& space, Effort effort);

// Proposes these strategies, and then those that a model of their times suggests.
std::unique_ptr<Searcher> make_learning_searcher(const Space& space, std::vector<Strategy> first);

// Takes the second of these where it may learn, and else the first.
SearchMethod usual_search();

// Gives the seeds' first round. Throws, with the reason, if the space is empty.
inline std::vector<Strategy> seeded_strategies(const Space& space, Effort effort) {
  return make_seed_searcher(space, effort)->propose();
}

}  // namespace semtune::core
