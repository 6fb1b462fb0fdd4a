#include "cache/differences.hpp"

#include <algorithm>

#include "cache/entry_json.hpp"
#include "cache/store.hpp"

namespace semtune::core {
namespace {

constexpr const char* source_table = HashedTable::of_source;

std::string spelt(const Json& value) { return value.is_null() ? "none" : json_text(value); }

// The hashes mean nothing to a user, so the other fields are compared without them.
Json fields_without_hashes(const Key& key) {
  Json fields = flat_key_json(key);
  for (const char* name : {"kernels_hash", "search_version", source_table}) fields.erase(name);
  for (const auto& [name, table] : key.parameters.tables) fields.erase(name + "_hash");
  return fields;
}

void add_tables_that_differ(const Parameters& stored, const Parameters& wanted, Words& found) {
  if (stored.tables.contains(source_table) != wanted.tables.contains(source_table)) {
    found.emplace_back(stored.tables.contains(source_table)
                           ? "the operator is a user's own of that name"
                           : "the operator is the built-in one of that name");
  }
  for (const auto& [name, table] : stored.tables) {
    const auto other = wanted.tables.find(name);
    if (other == wanted.tables.end() || other->second.name != table.name ||
        other->second.hash == table.hash)
      continue;
    if (name == source_table) {
      found.emplace_back("the operator's source is different: it has been edited since");
    } else if (name == HashedTable::of_rules) {
      found.emplace_back("the rules allow other strategies");
    } else if (table.name == HashedTable::callers_own || stored.integers == wanted.integers) {
      found.push_back(fmt::format("the {} has other values", name));
    }
  }
}

bool serves_effort(const ListedEntry& stored, const std::vector<std::optional<Effort>>& serving) {
  return std::ranges::count(serving, stored.effort) > 0;
}

template <class Map>
int count_unequal(const Map& one, const Map& other) {
  const auto absent = [&](const auto& item) { return !one.contains(item.first); };
  const auto unequal = [&](const auto& item) {
    const auto match = other.find(item.first);
    return match == other.end() || match->second != item.second;
  };
  return static_cast<int>(std::ranges::count_if(one, unequal) +
                          std::ranges::count_if(other, absent));
}

// Counts the differences without putting them into words, which would take far longer.
int distance_between(const Key& stored, const std::vector<Key>& equivalents) {
  const Key& wanted = equivalents.front();
  const std::initializer_list<bool> unequal{
      stored.backend != wanted.backend,
      stored.arch != wanted.arch,
      std::ranges::count(equivalents, stored.target_id, &Key::target_id) == 0,
      stored.device != wanted.device,
      stored.compute_units != wanted.compute_units,
      stored.runtime_version != wanted.runtime_version,
      stored.size_class != wanted.size_class,
      stored.pin != wanted.pin,
      stored.reproducible != wanted.reproducible};
  const int count = static_cast<int>(std::ranges::count(unequal, true)) +
                    count_unequal(stored.parameters.integers, wanted.parameters.integers) +
                    count_unequal(stored.parameters.tables, wanted.parameters.tables);
  const bool other_release =
      stored.kernels_hash != wanted.kernels_hash || stored.search_version != wanted.search_version;
  // The hashes follow from the other fields, so they only settle ties.
  return 2 * count + (other_release ? 1 : 0);
}

Words differences_of(const ListedEntry& stored, Key wanted, std::optional<Effort> effort) {
  const bool is_current = stored.format == current_format;
  const bool only_one_is_timed = stored.effort.has_value() != effort.has_value();
  if (!is_current) {
    wanted.kernels_hash = stored.key.kernels_hash;
    wanted.search_version = stored.key.search_version;
  }
  if (only_one_is_timed) wanted = with_search_of(stored.key, wanted);
  Words found = differences(stored.key, wanted);
  if (!is_current) {
    found.push_back(fmt::format("the format is {}, whose kernels have changed since, so tune again",
                                stored.format));
  }
  if (effort && !stored.effort) {
    found.emplace_back("nothing was timed, since it comes from no-tune or an exact pin");
  } else if (effort && stored.effort && !serves_effort(stored, efforts_serving(effort))) {
    found.push_back(fmt::format("effort is {}, not {}", name_of(*stored.effort), name_of(*effort)));
  }
  if (!found.empty()) return found;
  return {only_one_is_timed ? "the winner is not the pinned strategy"
                            : fmt::format("{} is unusable", stored.file.string())};
}

}  // namespace

Words differences(const Key& stored, const Key& wanted) {
  Key comparable = wanted;
  for (const Key& key : equivalent_keys(wanted)) {
    if (key.target_id == stored.target_id) comparable = key;
  }
  const Json ours = fields_without_hashes(comparable);
  const Json theirs = fields_without_hashes(stored);
  Json all = theirs;
  all.update(ours);
  Words found;
  for (const auto& item : all.items()) {
    const Json is = theirs.value(item.key(), Json());
    const Json due = ours.value(item.key(), Json());
    if (is != due)
      found.push_back(fmt::format("{} is {}, not {}", item.key(), spelt(is), spelt(due)));
  }
  add_tables_that_differ(stored.parameters, wanted.parameters, found);

  // The last two hashes also change with much of the above, and then say nothing new.
  const bool same_problem = stored.backend == wanted.backend && stored.op == wanted.op &&
                            stored.precision == wanted.precision &&
                            stored.parameters == wanted.parameters;
  if (same_problem && stored.kernels_hash != wanted.kernels_hash) {
    found.emplace_back(
        wanted.parameters.tables.contains(source_table)
            ? "the operator's arrays, flags, ranges or tolerance are different, or "
              "semtune's kernels have changed since"
            : "the kernels have changed since it was tuned (kernels_hash is another)");
  }
  if (found.empty() && stored.search_version != wanted.search_version)
    found.emplace_back(
        "the candidates have changed since it was tuned (search_version is another)");
  return found;
}

Words differences_of_nearest(const Listing& listing, const Key& wanted,
                             std::optional<Effort> effort) {
  const std::vector<Key> equivalents = equivalent_keys(wanted);
  const std::vector<std::optional<Effort>> serving = efforts_serving(effort);
  const auto distance = [&](const std::shared_ptr<const ListedEntry>& stored) {
    return distance_between(stored->key, equivalents) + (stored->format == current_format ? 0 : 2) +
           (serves_effort(*stored, serving) ? 0 : 2);
  };
  std::vector<int> distances(listing.size());
  std::ranges::transform(listing, distances.begin(), distance);
  return differences_of(*listing[std::ranges::min_element(distances) - distances.begin()], wanted,
                        effort);
}

}  // namespace semtune::core
