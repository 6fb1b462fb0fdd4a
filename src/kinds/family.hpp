// A family is one way to run an operator, and its knobs span its strategies.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "kinds/problem.hpp"

namespace semtune::core {

// Describes one setting of a family. Its default never changes, and it is never removed, since
// printed pins rely on both.
struct Knob {
  std::string name;
  int default_value = 0;
  int least = 0;
  int most = 1;
  bool power_of_two = false;
  Words keywords;  // the spelling of each value, for a knob that is not a number
  // There any value is accepted, so that one pin serves every machine, and gives the same kernel.
  std::vector<Backend> no_effect_on;
};

enum class RunsOn : std::uint8_t { gpu, cpu, both };

// Says which of a family's strategies keep the common order of sums, and so agree bit for bit with
// all others that do. It has no default, so a family that does not say does not compile.
class CommonOrder {
 public:
  using Test = bool (*)(const Problem&, const Strategy&);

  static CommonOrder always() {
    return kept_if([](const Problem&, const Strategy&) { return true; });
  }
  static CommonOrder never() {
    return kept_if([](const Problem&, const Strategy&) { return false; });
  }
  static CommonOrder kept_if(Test test) { return CommonOrder(test); }

  [[nodiscard]] bool is_kept_by(const Problem& problem, const Strategy& strategy) const {
    return test_(problem, strategy);
  }

 private:
  explicit CommonOrder(Test test) : test_(test) {}
  Test test_;
};

// Tells a family how widely to propose strategies.
struct SearchScope {
  bool exhaustive = false;
  bool reproducible = false;
};

// Describes a family to the tuner.
struct Family {
  std::string name;
  std::string group;  // it runs the problems that name this group
  std::string file;   // it defines semtune_kernel
  RunsOn runs_on = RunsOn::gpu;
  int share = 1;            // of the candidates, when there are more than the effort allows
  std::vector<Knob> knobs;  // the first is always printed
  Words knobs_left_off;     // other knobs that its files mention; they are defined as 0
  CommonOrder common_order;
  // Throws SEMTUNE_BAD_PIN, with the reason, for a strategy that cannot run.
  std::function<Schedule(const Problem&, const Target&, const Strategy&)> schedule;
  // The best guess comes first. The list may repeat itself, and hold strategies that cannot run.
  std::function<std::vector<Strategy>(const Problem&, const Target&, SearchScope)> proposals;

  [[nodiscard]] bool can_run_on(const Target& target) const {
    return runs_on != (target.is_gpu() ? RunsOn::cpu : RunsOn::gpu);
  }
  // A wildcard has no kernel. In a pin, it stands for every family of its group.
  [[nodiscard]] bool is_wildcard() const { return file.empty(); }
};

// Lets a family's function take its own kind's type of problem.
template <class Result, class OwnProblem, class... Args>
auto on_own_problem(Result (*function)(const OwnProblem&, Args...)) {
  return [function](const Problem& problem, Args... args) {
    return function(dynamic_cast<const OwnProblem&>(problem), args...);
  };
}

}  // namespace semtune::core
