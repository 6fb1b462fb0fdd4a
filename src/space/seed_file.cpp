#include "space/seed_file.hpp"

#include "kinds/source.hpp"
#include "space/pin.hpp"

namespace semtune::core {
namespace {

int number_in(const std::string& text, const Facts& facts) {
  if (const auto number = parse_integer(text)) return static_cast<int>(*number);
  if (!facts.contains(text)) fail(SEMTUNE_INTERNAL_ERROR, "'{}' is no number and no fact", text);
  return facts.at(text);
}

bool holds(const std::string& condition, const Facts& facts) {
  if (condition.starts_with("arch=")) return facts.contains(condition);
  const std::size_t at = condition.find_first_of("<=>");
  const int left = number_in(condition.substr(0, at), facts);
  if (at == std::string::npos) return left != 0;
  const int right = number_in(condition.substr(at + 1), facts);
  if (condition[at] == '=') return left == right;
  return condition[at] == '<' ? left < right : left > right;
}

// Calls body(number, line) for the lines that `is_wanted` picks, if their section's conditions
// hold.
template <class Test, class Body>
void for_each_line(std::string_view text, const Family& family, const Facts& facts,
                   const Test& is_wanted, const Body& body) {
  const auto any_holds = [&](const std::string& choices) {
    return std::ranges::any_of(split(choices, '|'),
                               [&](const std::string& one) { return holds(one, facts); });
  };
  Words conditions;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = next_line(text);
    line = trim(line.substr(0, line.find('#')));
    try {
      if (line.starts_with('[')) {
        conditions = split(line.substr(1, line.find(']') - 1), ' ');
      } else if (!line.empty() && is_wanted(line) && std::ranges::all_of(conditions, any_holds)) {
        body(number, line);
      }
    } catch (const Error& error) {
      fail(SEMTUNE_INTERNAL_ERROR, "line {} of the seeds of {}: {}", number, family.name,
           error.what());
    }
  }
}

// Gives a seed for each way to choose among the settings' values. The last setting changes fastest.
std::vector<Seed> with_settings(const Seed& base, std::string_view settings, const Facts& facts) {
  std::vector<Seed> seeds{base};
  for (const std::string& setting : split(settings == "usual" ? "" : settings, ',')) {
    const std::string name = setting.substr(0, setting.find('='));
    const auto knob = std::ranges::find(base.family->knobs, name, &Knob::name);
    for (Seed& seed : std::exchange(seeds, {})) {
      for (const std::string& value : split(setting.substr(setting.find('=') + 1), '|')) {
        if (knob == base.family->knobs.end()) {
          seed.aims[name] = number_in(value, facts);
        } else {
          seed.strategy.knobs[name] =
              facts.contains(value) ? facts.at(value) : parse_value(*knob, value);
        }
        seeds.push_back(seed);
      }
    }
  }
  return seeds;
}

bool is_limit(std::string_view line) { return line.starts_with("most "); }

}  // namespace

std::string_view seed_file_of(const Problem& problem, const Family& family) {
  if (problem.is_raw) return "usual";
  const std::string path = fmt::format("seeds/{}.txt", family.name);
  if (problem.own_files.contains(path)) return problem.own_files.at(path);
  return kernel_files().contains(path) ? kernel_files().at(path) : "usual";
}

std::vector<Seed> seeds_in(std::string_view text, const Family& family, const Facts& facts) {
  Seed usual{.family = &family, .strategy = make_strategy(family.name)};
  std::vector<Seed> seeds;
  for_each_line(text, family, facts, std::not_fn(is_limit), [&](int number, std::string_view line) {
    usual.line = number;
    if (line.starts_with("with ")) {
      usual = with_settings(usual, line.substr(line.find(' ')), facts).at(0);
    } else {
      std::ranges::move(with_settings(usual, line, facts), std::back_inserter(seeds));
    }
  });
  return seeds;
}

std::optional<std::size_t> most_seeds_in(std::string_view text, const Family& family,
                                         const Facts& facts) {
  std::optional<std::size_t> most;
  for_each_line(text, family, facts, is_limit, [&](int /*number*/, std::string_view line) {
    most = number_in(std::string(trim(line.substr(line.find(' ')))), facts);
  });
  return most;
}

}  // namespace semtune::core
