#include "space/pin.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace semtune::core {
namespace {

void parse_knob(const Family& family, std::string_view text, Pin& pin) {
  const auto equals = text.find('=');
  const std::string_view name = trim(text.substr(0, equals));
  const auto knob = std::ranges::find(family.knobs, keyword_of(name),
                                      [](const Knob& one) { return keyword_of(one.name); });
  if (knob == family.knobs.end()) {
    fail(SEMTUNE_BAD_PIN, "{} has no knob '{}': its knobs are {}", family.name, name,
         join(names_of(family.knobs)));
  }
  const int value =
      parse_value(*knob, equals == std::string_view::npos ? "" : trim(text.substr(equals + 1)));
  if (!pin.fixed.knobs.emplace(knob->name, value).second) {
    fail(SEMTUNE_BAD_PIN, "{} is given twice", name);
  }
}

bool means_absent(std::string_view value) { return value == "none" || value == "off"; }

// The value is spelt as value_in gives it.
std::pair<std::string, std::string> parse_condition(const std::string& text) {
  const auto equals = text.find('=');
  const std::string name =
      equals == std::string::npos ? "precision" : keyword_of(text.substr(0, equals));
  const std::string value = keyword_of(text.substr(equals + 1));
  if (name == "precision") return {name, name_of(parse_keyword<Precision>(value))};
  const auto option = std::ranges::find(kind_options(), name, &Option::name);
  if (option == kind_options().end()) {
    fail(SEMTUNE_BAD_PIN, "a scope cannot name '{}': it takes lx, the precision, {}", name,
         join(names_of(kind_options())));
  }
  if (value == HashedTable::callers_own) return {name, value};
  Settings settings;
  option->assign(settings, value);
  const std::string spelt = option->text(settings);
  if (spelt == "on") return {name, "1"};
  return {name, means_absent(spelt) ? "" : spelt};
}

std::string value_in(const Parameters& parameters, const std::string& name) {
  if (name == "dim" && parameters.lx() > 0) return std::to_string(parameters.element_size().dim);
  if (parameters.integers.contains(name)) return std::to_string(parameters.integers.at(name));
  return parameters.name_of_table(name);
}

void parse_scope(std::string_view text, Pin& pin) {
  const auto slash = text.find('/');
  pin.op = trim(text.substr(0, slash));
  if (!is_identifier(pin.op)) fail(SEMTUNE_BAD_PIN, "'{}' is not an operator's name", pin.op);
  if (slash == std::string_view::npos) return;
  Words parts = split(text.substr(slash + 1), '/');
  if (parts.empty() || parse_integer(parts.front())) {
    const std::int64_t lx = parts.empty() ? 0 : parse_integer(parts.front()).value_or(0);
    if (lx < min_lx || lx > max_lx) {
      fail(SEMTUNE_BAD_PIN, "the lx after '/' must be from {} to {}", min_lx, max_lx);
    }
    pin.lx = static_cast<int>(lx);
    parts.erase(parts.begin());
  }
  for (const std::string& part : parts) {
    if (parse_integer(part))
      fail(SEMTUNE_BAD_PIN, "a number after lx needs its name, as in lxd={}", part);
    const auto [name, value] = parse_condition(part);
    if (!pin.conditions.emplace(name, value).second)
      fail(SEMTUNE_BAD_PIN, "{} is given twice", name);
  }
}

bool is_in_scope(const Problem& problem, const Pin& pin) {
  if (pin.fixed.own_family) return pin.op.empty() || pin.op == keyword_of(problem.name);
  if (pin.op.empty()) return group_of(pin.fixed.family) == problem.families;
  const auto holds = [&](const auto& condition) {
    const auto& [name, value] = condition;
    return value ==
           (name == "precision" ? name_of(problem.precision) : value_in(problem.parameters, name));
  };
  return pin.op == problem.name && (pin.lx == 0 || pin.lx == problem.lx()) &&
         std::ranges::all_of(pin.conditions, holds);
}

auto narrowness_of(const Pin& pin) {
  return std::tuple(!pin.op.empty(), pin.lx != 0, pin.conditions.size());
}

// Gives the name of the user's kernel that a clause is for. It is one that the process has made, or
// one that is given twice, as in `blur:blur,tile=2`.
std::optional<std::string> kernel_in(std::string_view clause) {
  const std::size_t colon = clause.find(':');
  const Words items = split(clause.substr(colon + 1), ',');
  if (items.empty()) return std::nullopt;
  const std::string& name = items.front();
  const bool is_doubled = colon != std::string_view::npos && trim(clause.substr(0, colon)) == name;
  const bool is_built_in = std::ranges::count(families(), name, &Family::name) > 0;
  const bool is_operator = std::ranges::count(built_in_operators(), name, &Operator::name) > 0;
  const bool is_own = is_doubled ? !is_operator && (!is_built_in || is_kernel_name(name))
                                 : !is_built_in && is_kernel_name(name);
  return is_own ? std::optional(name) : std::nullopt;
}

Pin parse_clause(std::string_view text, const OwnFamily& own) {
  Pin pin;
  if (const auto colon = text.find(':'); colon != std::string_view::npos) {
    parse_scope(text.substr(0, colon), pin);
    text.remove_prefix(colon + 1);
  }
  const std::vector<std::string> items = split(text, ',');
  const std::string name = items.empty() ? "" : items.front();
  const bool is_own =
      own && keyword_of(own->name) == keyword_of(name) && (pin.op.empty() || pin.op == name);
  if (is_own && (pin.lx != 0 || !pin.conditions.empty()))
    fail(SEMTUNE_BAD_PIN, "a kernel's scope is only its name");
  if (is_own) pin.fixed.own_family = own;
  const Family& family = is_own ? *own : family_named(name);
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
  return std::tuple(pin.op, pin.lx, pin.conditions,
                    pin.op.empty() && !pin.fixed.own_family ? group_of(pin.fixed.family) : nullptr);
}

std::string spell(const Strategy& strategy, bool exact) {
  const Family& family = family_of(strategy);
  std::string text = family.name;
  for (const Knob& knob : family.knobs) {
    if (!strategy.knobs.contains(knob.name)) continue;
    const int value = strategy[knob.name];
    if (exact && !strategy.own_family && value == knob.default_value &&
        &knob != &family.knobs.front())
      continue;
    text += fmt::format(",{}={}", knob.name, knob.spell(value));
  }
  return exact ? text + ",exact" : text;
}

}  // namespace

Strategy Pin::applied_to(Strategy strategy) const {
  for (const Knob& knob : family_of(strategy).knobs) {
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

std::vector<Pin> parse_pins(std::string_view text, const OwnFamily& own) {
  std::vector<Pin> pins;
  for (const std::string& clause : split(keyword_of(text), ';')) {
    if (const auto kernel = kernel_in(clause); kernel && !(own && keyword_of(own->name) == *kernel))
      continue;
    try {
      const Pin pin = parse_clause(clause, own);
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

Words kernels_in_pins(std::string_view text) {
  Words names;
  for (const std::string& clause : split(keyword_of(text), ';')) {
    if (const auto kernel = kernel_in(clause)) names.push_back(*kernel);
  }
  return names;
}

std::optional<Pin> pin_for(const std::vector<Pin>& pins, const Problem& problem) {
  std::optional<Pin> narrowest;
  for (const Pin& pin : pins) {
    if (!is_in_scope(problem, pin)) continue;
    if (!narrowest || narrowness_of(pin) > narrowness_of(*narrowest)) narrowest = pin;
  }
  return narrowest;
}

std::string scope_of_problem(const std::string& op, const std::string& precision,
                             const Parameters& parameters) {
  Words parts{op};
  if (parameters.lx() > 0) parts.push_back(std::to_string(parameters.lx()));
  parts.push_back(precision);
  for (const Option& option : kind_options()) {
    const std::string usual = split(option.values, ',').front();
    std::string value = value_in(parameters, option.name);
    if (!value.empty() && usual == "off") value = "on";
    // Only operators with an lx have parameters that they can do without.
    if (value.empty() && parameters.lx() > 0 && means_absent(usual)) value = usual;
    if (!value.empty()) parts.push_back(option.name + "=" + value);
  }
  return join(parts, "/");
}

std::string to_text(const Pin& pin) {
  return pin.exact ? to_text(pin.completed()) : spell(pin.fixed, false);
}

std::string to_text(const Strategy& strategy) { return spell(strategy, true); }

Strategy parse_strategy(std::string_view text, const OwnFamily& own) {
  return parse_clause(text, own).completed();
}

int parse_value(const Knob& knob, std::string_view text) {
  if (const auto word = std::ranges::find(knob.keywords, keyword_of(text), keyword_of);
      word != knob.keywords.end()) {
    return static_cast<int>(word - knob.keywords.begin());
  }
  auto number = parse_integer(text);
  if (knob.most == 1 && (text == "on" || text == "off")) number = text == "on" ? 1 : 0;
  if (!knob.keywords.empty() || !number || *number < knob.least || *number > knob.most ||
      (!knob.choices.empty() && std::ranges::count(knob.choices, *number) == 0) ||
      (knob.power_of_two && !std::has_single_bit(static_cast<unsigned>(*number)))) {
    fail(SEMTUNE_BAD_PIN, "{} is '{}', but must be {}", knob.name, text, values_of(knob));
  }
  return static_cast<int>(*number);
}

std::string values_of(const Knob& knob) {
  if (!knob.keywords.empty()) return join(knob.keywords, " or ");
  if (!knob.choices.empty()) return fmt::format("one of {}", fmt::join(knob.choices, ", "));
  if (knob.power_of_two) return fmt::format("a power of two from {} to {}", knob.least, knob.most);
  return fmt::format("{} {} {}", knob.least, knob.most - knob.least == 1 ? "or" : "to", knob.most);
}

}  // namespace semtune::core
