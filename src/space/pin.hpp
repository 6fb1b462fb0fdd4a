// The text of strategies and pins: `ax_helm/8/lxd=12:pencil,eb=2; kstep,exact`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kinds/registry.hpp"

namespace semtune::core {

// Restricts the strategies of the problems in its scope.
struct Pin {
  std::string op;  // empty for every operator
  int lx = 0;      // 0 for every lx
  // The precision and the parameters that a problem must have. An empty one must be absent.
  std::map<std::string, std::string> conditions;
  Strategy fixed;  // only the knobs that are named
  bool exact = false;

  [[nodiscard]] bool leaves_family_open() const { return family_of(fixed).is_wildcard(); }
  // Sets those of its knobs that the strategy has.
  [[nodiscard]] Strategy applied_to(Strategy strategy) const;
  [[nodiscard]] bool allows(const Strategy& strategy) const;

  // Returns the pinned strategy, with its other knobs at their defaults.
  [[nodiscard]] Strategy completed() const { return with_defaults(fixed); }
};

// Throws SEMTUNE_BAD_PIN, with what would be valid, if the text is malformed. It leaves out the
// pins for users' kernels, but for that of the family `own`.
using OwnFamily = std::shared_ptr<const Family>;
std::vector<Pin> parse_pins(std::string_view text, const OwnFamily& own = nullptr);
// Names the kernels of those pins.
Words kernels_in_pins(std::string_view text);

// Returns the narrowest pin that concerns the problem.
std::optional<Pin> pin_for(const std::vector<Pin>& pins, const Problem& problem);

// The scope that takes in one problem and no other: "ax_helm/8/f64/basis=gll/lxd=none/...".
std::string scope_of_problem(const std::string& op, const std::string& precision,
                             const Parameters& parameters);

// Spells the pin in one standard way, without its scope.
std::string to_text(const Pin& pin);

// The exact pin of a strategy. Knobs at their defaults are left out, but for the first, unless they
// are a user's.
std::string to_text(const Strategy& strategy);
Strategy parse_strategy(std::string_view text, const OwnFamily& own = nullptr);

// Throws SEMTUNE_BAD_PIN, with the values that the knob has, for any other.
int parse_value(const Knob& knob, std::string_view text);

// "0 to 32", "block or wave"
std::string values_of(const Knob& knob);

}  // namespace semtune::core
