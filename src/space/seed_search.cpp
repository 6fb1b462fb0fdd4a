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
      return list.size() < 2
                 ? 0
                 : static_cast<double>(list.size()) / family_named(list.front().family).share;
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

SearchMethod seed_search() {
  return {"seeds", [](const Space& space, Effort effort) {
            return std::make_unique<SeedSearcher>(space, effort);
          }};
}

}  // namespace semtune::core
