#include <algorithm>

#include "space/searcher.hpp"

namespace semtune::core {
namespace {

class SeedSearcher final : public Searcher {
 public:
  SeedSearcher(const Space& space, Effort effort)
      : seeds_(space.seeds(effort == Effort::exhaustive)), effort_(effort) {}

  std::vector<Strategy> propose() override { return finalists(); }

  void observe(const Observation& observation) override {
    if (observation.repeats_another && effort_ == Effort::normal) ++repeats_;
  }

  // Each family keeps its first seed, even if that makes more than the effort allows.
  [[nodiscard]] std::vector<Strategy> finalists() const override {
    const std::size_t places = effort_ == Effort::quick ? 6 : 32 + repeats_;
    const auto surplus = [](const std::vector<Strategy>& list) {
      return list.size() < 2 ? 0 : static_cast<double>(list.size()) / family_of(list.front()).share;
    };
    std::vector<std::vector<Strategy>> lists = seeds_;
    std::size_t count = 0;
    for (const std::vector<Strategy>& list : lists) count += list.size();
    for (; effort_ != Effort::exhaustive && count > std::max(places, lists.size()); --count)
      std::ranges::max_element(lists, {}, surplus)->pop_back();
    std::vector<Strategy> all;
    for (const std::vector<Strategy>& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
  }

 private:
  std::vector<std::vector<Strategy>> seeds_;
  Effort effort_;
  std::size_t repeats_ = 0;
};

}  // namespace

std::unique_ptr<Searcher> make_seed_searcher(const Space& space, Effort effort) {
  return std::make_unique<SeedSearcher>(space, effort);
}

SearchMethod usual_search() {
  return {"seeds", [](const Space& space, const SearchStart& start) {
            if (!start.may_learn) return make_seed_searcher(space, start.effort);
            // The seeds of a user's kernel are only a blind sample, which the search does better.
            std::vector<Strategy> first = space.problem().is_raw
                                              ? std::vector{space.untimed_strategy()}
                                              : seeded_strategies(space, start.effort);
            first.insert(first.end(), start.hints.begin(), start.hints.end());
            return make_learning_searcher(space, std::move(first));
          }};
}

}  // namespace semtune::core
