#include "first_run/culprits.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "first_run/spread.hpp"
#include "space/pin.hpp"

namespace semtune::core {
namespace {

// Of two groups with the same kernels, the earlier kind is the likelier cause. One kernel alone
// says nothing about its mechanisms.
enum class GroupKind : std::uint8_t { all, family, kernel, problem, family_mechanism, mechanism };

// Holds the kernels that share something.
struct Group {
  GroupKind kind;
  std::string name;
  std::set<std::size_t> members;
};

std::vector<Group> groups_that_all_failed(const std::vector<Trial>& trials) {
  std::map<std::pair<GroupKind, std::string>, std::set<std::size_t>> all;
  for (std::size_t n = 0; n < trials.size(); ++n) {
    const auto& [problem, strategy, ok] = trials[n];
    all[{GroupKind::all, "every kernel"}].insert(n);
    all[{GroupKind::family, "the family " + strategy.family}].insert(n);
    all[{GroupKind::kernel, to_text(strategy) + " on " + problem}].insert(n);
    all[{GroupKind::problem, "the problem " + problem}].insert(n);
    all[{GroupKind::problem, "the family " + strategy.family + " on " + problem}].insert(n);
    for (const std::string& mechanism : mechanisms_of(strategy)) {
      all[{GroupKind::family_mechanism, strategy.family + " with " + mechanism}].insert(n);
      all[{GroupKind::mechanism, "every family with " + mechanism}].insert(n);
    }
  }
  std::vector<Group> groups;
  for (const auto& [key, members] : all) {
    if (std::ranges::none_of(members, [&](std::size_t n) { return trials[n].ok; }))
      groups.push_back({key.first, key.second, members});
  }
  return groups;
}

}  // namespace

std::vector<Culprit> find_culprits(const std::vector<Trial>& trials) {
  const std::vector<Group> groups = groups_that_all_failed(trials);
  std::set<std::size_t> explained;
  const auto newly_explained = [&](const Group& group) {
    return std::ranges::count_if(group.members, [&](auto n) { return !explained.contains(n); });
  };
  std::vector<Culprit> culprits;
  for (;;) {
    const auto best = std::ranges::max_element(groups, {}, newly_explained);
    if (best == groups.end() || newly_explained(*best) == 0) return culprits;
    // Mechanisms that only ever ran together cannot be told apart.
    Words names;
    for (const Group& group : groups) {
      if (group.kind == best->kind && group.members == best->members) names.push_back(group.name);
    }
    culprits.push_back({join(names, ", or "), static_cast<int>(best->members.size())});
    explained.insert(best->members.begin(), best->members.end());
  }
}

}  // namespace semtune::core
