// The one family of a user's kernel, and a fair sample of its space.
#include "kinds/raw/problem.hpp"
#include "kinds/registry.hpp"
#include "support/interrupt.hpp"
#include "support/random.hpp"

namespace semtune::core {
namespace {

// Draws strategies that may run, each with the same chance, and the same ones in every run.
class RawSampler {
 public:
  RawSampler(const RawProblem& problem, const Target& target,
             const std::map<std::string, int>& fixed, std::size_t count)
      : problem_(problem),
        target_(target),
        count_(count),
        variables_(problem.variables_for(target)) {
    for (const Knob& knob : problem.kernel->knobs)
      choices_.push_back(fixed.contains(knob.name) ? std::vector{fixed.at(knob.name)}
                                                   : knob.choices);
    rules_by_last_knob_.resize(choices_.size());
    for (const Expression& rule : problem.kernel->require) {
      if (has_knob(rule))
        rules_by_last_knob_[*std::prev(rule.variables().lower_bound(first_size))].push_back(&rule);
    }
  }

  std::vector<Strategy> strategies() {
    double points = 1;
    for (const std::vector<int>& values : choices_) points *= static_cast<double>(values.size());
    if (points > most_guesses) guess();
    // Guessing finds too few where the rules leave little, and then they cut a walk short.
    if (kept_.size() < std::min<std::size_t>(count_, 256)) {
      kept_.clear();
      walk(0);
    }
    random_.shuffle(kept_);
    std::vector<Strategy> found;
    for (const KernelVariables& variables : kept_) {
      Strategy& strategy = found.emplace_back(make_strategy(problem_, problem_.families->front()));
      for (std::size_t n = 0; n < choices_.size(); ++n)
        strategy.knobs[problem_.kernel->knobs[n].name] = static_cast<int>(variables[n]);
    }
    return found;
  }

 private:
  static constexpr int most_guesses = 1 << 19;

  bool set(std::size_t knob, int value) {
    variables_[knob] = value;
    return std::ranges::all_of(rules_by_last_knob_[knob],
                               [&](const Expression* rule) { return rule->holds(variables_); });
  }

  void guess() {
    std::set<KernelVariables> found;
    for (int turn = 0; turn < most_guesses && found.size() < count_; ++turn) {
      std::size_t knob = 0;
      while (knob < choices_.size() &&
             set(knob, choices_[knob][random_.below(choices_[knob].size())]))
        ++knob;
      if (knob == choices_.size() && problem_.refuse(target_, variables_).empty())
        found.insert(variables_);
    }
    kept_.assign(found.begin(), found.end());
  }

  void walk(std::size_t knob) {
    if (++steps_ % most_guesses == 0) stop_if_interrupted();
    if (knob < choices_.size()) {
      for (const int value : choices_[knob]) {
        if (set(knob, value)) walk(knob + 1);
      }
    } else if (problem_.refuse(target_, variables_).empty()) {
      const std::size_t place = random_.below(++met_);
      if (kept_.size() < count_) {
        kept_.push_back(variables_);
      } else if (place < count_) {
        kept_[place] = variables_;
      }
    }
  }

  const RawProblem& problem_;
  const Target& target_;
  std::size_t count_;
  KernelVariables variables_;
  std::vector<std::vector<int>> choices_;
  std::vector<std::vector<const Expression*>> rules_by_last_knob_;
  std::vector<KernelVariables> kept_;
  Random random_{1};
  std::size_t met_ = 0;
  std::size_t steps_ = 0;
};

std::vector<Strategy> raw_sample(const RawProblem& problem, const Target& target,
                                 const std::map<std::string, int>& fixed, std::size_t count) {
  return RawSampler(problem, target, fixed, count).strategies();
}

// Two strategies with the same machine code are the same kernel if they agree in these knobs.
Schedule raw_schedule(const RawProblem& problem, const Target& /*target*/,
                      const Strategy& strategy) {
  const KernelDescription& kernel = *problem.kernel;
  Schedule schedule;
  const auto add = [&](const Expression& expression) {
    for (const std::size_t n : expression.variables()) {
      if (n < first_size) schedule.knobs[kernel.knobs[n].name] = strategy[kernel.knobs[n].name];
    }
  };
  for (const KernelLaunch& launch : kernel.launches) {
    for (const auto* extents : {&launch.block, &launch.cover, &launch.per_block})
      std::ranges::for_each(*extents, add);
    add(launch.shared_bytes);
  }
  for (const KernelArgument& argument : kernel.arguments) {
    if (argument.value && argument.value->expression) add(*argument.value->expression);
  }
  for (const Expression& rule : kernel.require) {
    if (has_size(rule)) add(rule);
  }
  return schedule;
}

BlockShape raw_shape(const RawProblem& problem, const Target& target, const Strategy& strategy) {
  const KernelVariables variables = problem.variables_for(target, strategy.knobs);
  const KernelLaunch& launch = problem.kernel->launches.front();
  BlockShape shape;
  for (const Expression& extent : launch.block) shape.threads *= extent.with(variables);
  for (const Expression& extent : launch.per_block) shape.covers.push_back(extent.with(variables));
  return shape;
}

Refusal refuse_raw(const RawProblem& problem, const Target& target, const Strategy& strategy) {
  return problem.refuse(target, problem.variables_for(target, strategy.knobs));
}

Source raw_source(const RawProblem& problem, const Target& target, const Strategy& strategy) {
  return problem.source_for(target, strategy, problem.kernel->launches);
}

}  // namespace

Family raw_family(const KernelDescription& kernel) {
  return {.name = kernel.name,
          .file = "raw/before.h",
          .knobs = kernel.knobs,
          // Only with reproducible=on, and then the verification sees to it.
          .common_order = CommonOrder::kept_if([](const Problem& problem, const Strategy&) {
            return dynamic_cast<const RawProblem&>(problem).keeps_bits;
          }),
          .schedule = on_own_problem(raw_schedule),
          .refuse_strategy = on_own_problem(refuse_raw),
          .source = on_own_problem(raw_source),
          .shape = on_own_problem(raw_shape),
          .sample = on_own_problem(raw_sample)};
}

}  // namespace semtune::core
