#include "space/pin.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace semtune::core {
namespace {

int parse_value(const Knob& knob, std::string_view text) {
  if (const auto word = std::ranges::find(knob.keywords, text); word != knob.keywords.end()) {
    return static_cast<int>(word - knob.keywords.begin());
  }
  auto number = parse_integer(text);
  if (knob.most == 1 && (text == "on" || text == "off")) number = text == "on" ? 1 : 0;
  if (!knob.keywords.empty() || !number || *number < knob.least || *number > knob.most ||
      (knob.power_of_two && !std::has_single_bit(static_cast<unsigned>(*number)))) {
    fail(SEMTUNE_BAD_PIN, "{} is '{}', but must be {}", knob.name, text, values_of(knob));
  }
  return static_cast<int>(*number);
}

void parse_knob(const Family& family, std::string_view text, Pin& pin) {
  const auto equals = text.find('=');
  const std::string_view name = trim(text.substr(0, equals));
  const auto knob = std::ranges::find(family.knobs, name, &Knob::name);
  if (knob == family.knobs.end()) {
    fail(SEMTUNE_BAD_PIN, "{} has no knob '{}': its knobs are {}", family.name, name,
         join(names_of(family.knobs)));
  }
  const int value =
      parse_value(*knob, equals == std::string_view::npos ? "" : trim(text.substr(equals + 1)));
  if (!pin.fixed.knobs.emplace(name, value).second) {
    fail(SEMTUNE_BAD_PIN, "{} is given twice", name);
  }
}

void parse_scope(std::string_view text, Pin& pin) {
  const auto slash = text.find('/');
  pin.op = trim(text.substr(0, slash));
  if (!is_identifier(pin.op)) fail(SEMTUNE_BAD_PIN, "'{}' is not an operator's name", pin.op);
  if (slash == std::string_view::npos) return;
  const std::int64_t lx = parse_integer(text.substr(slash + 1)).value_or(0);
  if (lx < min_lx || lx > max_lx) {
    fail(SEMTUNE_BAD_PIN, "the lx after '/' must be from {} to {}", min_lx, max_lx);
  }
  pin.lx = static_cast<int>(lx);
}

Pin parse_clause(std::string_view text) {
  Pin pin;
  if (const auto colon = text.find(':'); colon != std::string_view::npos) {
    parse_scope(text.substr(0, colon), pin);
    text.remove_prefix(colon + 1);
  }
  const std::vector<std::string> items = split(text, ',');
  const Family& family = family_named(items.empty() ? "" : items.front());
  pin.fixed.family = family.name;
  for (const std::string& item : std::span(items).subspan(1)) {
    if (item == "exact") {
      pin.exact = true;
    } else {
      parse_knob(family, item, pin);
    }
  }
  if (pin.exact && pin.leaves_family_open()) fail(SEMTUNE_BAD_PIN, "exact needs a family");
  return pin;
}

// An unscoped pin concerns the operators of its family's group.
auto scope_of(const Pin& pin) {
  return std::tuple(pin.op, pin.lx, pin.op.empty() ? family_named(pin.fixed.family).group : "");
}

std::string spell(const Strategy& strategy, bool exact) {
  const Family& family = family_named(strategy.family);
  std::string text = family.name;
  for (const Knob& knob : family.knobs) {
    if (!strategy.knobs.contains(knob.name)) continue;
    const int value = strategy[knob.name];
    if (exact && value == knob.default_value && &knob != &family.knobs.front()) continue;
    text += fmt::format(",{}={}", knob.name,
                        knob.keywords.empty() ? std::to_string(value) : knob.keywords.at(value));
  }
  return exact ? text + ",exact" : text;
}

}  // namespace

Strategy Pin::applied_to(Strategy strategy) const {
  for (const Knob& knob : family_named(strategy.family).knobs) {
    // Under `any`, a knob of one name can have a shorter range in this family.
    if (fixed.knobs.contains(knob.name)) {
      strategy.knobs[knob.name] = std::clamp(fixed[knob.name], knob.least, knob.most);
    }
  }
  return strategy;
}

bool Pin::allows(const Strategy& strategy) const {
  if (exact) return strategy == completed();
  return (leaves_family_open() || strategy.family == fixed.family) &&
         applied_to(strategy) == strategy;
}

std::vector<Pin> parse_pins(std::string_view text) {
  std::vector<Pin> pins;
  for (const std::string& clause : split(keyword_of(text), ';')) {
    try {
      const Pin pin = parse_clause(clause);
      if (std::ranges::any_of(pins, [&](const Pin& p) { return scope_of(p) == scope_of(pin); })) {
        fail(SEMTUNE_BAD_PIN, "an earlier pin has the same scope");
      }
      pins.push_back(pin);
    } catch (const Error& error) {
      fail(SEMTUNE_BAD_PIN, "bad pin '{}': {}", clause, error.what());
    }
  }
  return pins;
}

std::optional<Pin> pin_for(const std::vector<Pin>& pins, const Problem& problem) {
  std::optional<Pin> narrowest;
  for (const Pin& pin : pins) {
    const bool same_group = family_named(pin.fixed.family).group == problem.family_group;
    if (pin.op.empty() ? !same_group : pin.op != problem.name) continue;
    if (pin.lx != 0 && pin.lx != problem.lx()) continue;
    if (!narrowest || std::tie(pin.op, pin.lx) > std::tie(narrowest->op, narrowest->lx)) {
      narrowest = pin;
    }
  }
  return narrowest;
}

std::string to_text(const Pin& pin) {
  return pin.exact ? to_text(pin.completed()) : spell(pin.fixed, false);
}

std::string to_text(const Strategy& strategy) { return spell(strategy, true); }

Strategy parse_strategy(std::string_view text) { return parse_clause(text).completed(); }

std::string values_of(const Knob& knob) {
  if (!knob.keywords.empty()) return join(knob.keywords, " or ");
  if (knob.power_of_two) return fmt::format("a power of two from {} to {}", knob.least, knob.most);
  return fmt::format("{} {} {}", knob.least, knob.most - knob.least == 1 ? "or" : "to", knob.most);
}

}  // namespace semtune::core
