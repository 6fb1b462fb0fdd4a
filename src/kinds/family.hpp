// A family is one way to run an operator, and its knobs span its strategies.
#pragma once

#include <functional>
#include <optional>
#include <string>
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
  std::vector<int> choices;  // a user's knob has only these values

  [[nodiscard]] std::string spell(int value) const {
    return keywords.empty() ? std::to_string(value) : keywords.at(value);
  }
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

// Gives the reason why something cannot run. It is empty if there is none.
using Refusal = std::string;

// Describes a strategy that is worth a try, in terms that carry over between sizes and chips.
struct Seed {
  const Family* family = nullptr;
  Strategy strategy;
  std::map<std::string, int> aims;  // its settings that are no knobs, such as `threads`
  int line = 0;                     // in its file

  // An aim is removed as it is met, so that a misspelt one is left over.
  std::optional<int> take(const std::string& aim) {
    const auto found = aims.extract(aim);
    return found ? std::optional(found.mapped()) : std::nullopt;
  }
};

// Describes a family to the tuner. Its seeds are in kernels/seeds/, under its name.
struct Family {
  std::string name;
  std::string file;  // it defines the kernel
  RunsOn runs_on = RunsOn::gpu;
  int share = 1;            // of the candidates, when there are more than the effort allows
  std::vector<Knob> knobs;  // the first is always printed
  CommonOrder common_order;
  std::function<Schedule(const Problem&, const Target&, const Strategy&)> schedule;
  // The rest may be left out. The first of them says why no strategy at all can run the problem.
  std::function<Refusal(const Problem&, const Target&)> refuse_problem;
  std::function<Refusal(const Problem&, const Target&, const Strategy&)> refuse_strategy;
  // Turns a seed's aims into knobs. Returns whether it is still worth a try.
  std::function<bool(const Problem&, const Target&, Seed&)> fit;
  // Only the family of a user's kernel has these three, in the place of a file and of seeds. The
  // last draws up to so many strategies that can run, and that have the knobs which are given.
  std::function<Source(const Problem&, const Target&, const Strategy&)> source;
  std::function<BlockShape(const Problem&, const Target&, const Strategy&)> shape;
  std::function<std::vector<Strategy>(const Problem&, const Target&,
                                      const std::map<std::string, int>&, std::size_t)>
      sample;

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
