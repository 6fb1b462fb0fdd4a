#include "report/t4.hpp"

namespace semtune::core {
namespace {

std::string invalidity_of(const CandidateResult& candidate) {
  if (candidate.outcome == Outcome::wrong) return "correctness";
  if (candidate.outcome == Outcome::spills) return "constraints";
  if (candidate.outcome != Outcome::failed) return "correct";
  if (candidate.reason.starts_with(hung_reason)) return "timeout";
  const bool compiled = candidate.step ? candidate.step->compiled : candidate.registers > 0;
  return compiled ? "runtime" : "compile";
}

Json configuration_of(const Strategy& strategy) {
  Json configuration = Json::object();
  if (!strategy.own_family) configuration["family"] = strategy.family;
  for (const Knob& knob : family_of(strategy).knobs) {
    const int value = strategy[knob.name];
    configuration[knob.name] = knob.keywords.empty() ? Json(value) : Json(knob.spell(value));
  }
  return configuration;
}

}  // namespace

Json t4_results(const Entry& entry, const OwnFamily& own) {
  Json results = Json::array();
  for (const CandidateResult& candidate : entry.candidates) {
    const std::string invalidity = invalidity_of(candidate);
    Json result{{"configuration", configuration_of(parse_strategy(candidate.strategy, own))},
                {"times", Json::object()},
                {"invalidity", invalidity},
                {"correctness", invalidity == "correct" ? 1 : 0},
                {"measurements", Json::array()},
                {"objectives", {"time"}}};
    if (candidate.samples > 0 && invalidity == "correct") {
      const double milliseconds = candidate.time_us / 1000;
      result["times"]["runtimes"] = Json::array({milliseconds});
      result["measurements"].push_back({{"name", "time"}, {"value", milliseconds}, {"unit", "ms"}});
    }
    results.push_back(std::move(result));
  }
  return {{"schema_version", "1.0.0"},
          {"metadata", {{"timeunit", "milliseconds"}}},
          {"results", results}};
}

}  // namespace semtune::core
