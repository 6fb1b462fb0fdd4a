// A searcher from outside the library.
#include "support/kernel_bench.hpp"
#include "tuner/tuner.hpp"

namespace semtune::core {
namespace {

// Doubles stream's block in each round, up to one that is too wide, and sends the two fastest to
// the race.
class DoublingSearcher final : public Searcher {
 public:
  explicit DoublingSearcher(std::vector<Observation>& seen) : seen_(seen) {}

  std::vector<Strategy> propose() override {
    if (!seen_.empty() && !seen_.back().is_built) return {};
    return {make_strategy("stream", {{"block", 256 << seen_.size()}})};
  }
  void observe(const Observation& observation) override { seen_.push_back(observation); }
  [[nodiscard]] bool needs_times() const override { return true; }

  [[nodiscard]] std::vector<Strategy> finalists() const override {
    std::vector<Observation> ranked = seen_;
    std::ranges::sort(ranked, {},
                      [](const Observation& one) { return one.time_us.value_or(unlimited); });
    return {ranked.at(0).strategy, ranked.at(1).strategy};
  }

 private:
  std::vector<Observation>& seen_;
};

}  // namespace

TEST_CASE(
    "A searcher from outside the library gets times, names the finalists, and has its own entry") {
  test::Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_EDIT", "KNOB_BLOCK 512|constexpr int access|return; constexpr int access");
  std::vector<Observation> seen;
  const SearchMethod doubling{"doubling",
                              [&](const Space& /*space*/, const SearchStart& /*start*/) {
                                return std::make_unique<DoublingSearcher>(seen);
                              }};
  const auto tune = [&](const SearchMethod& method, const char* mode) {
    const Request request(
        0,
        test::settings_of(
            {{"operator", "scal"}, {"elements", "1"}, {"effort", "quick"}, {"mode", mode}}),
        method);
    Context context(request.settings);
    return tune_or_load(request, context).entry();
  };
  const Entry entry = tune(doubling, "auto");

  REQUIRE(seen.size() == 4);
  CHECK(seen[0].time_us > 0);
  // The kernel with a block of 512 is wrong, and no chip takes one of 2,048.
  CHECK((seen[1].is_built && !seen[1].time_us));
  CHECK(seen[2].time_us > 0);
  CHECK_FALSE(seen[3].is_built);
  std::set<std::string> raced;
  for (const CandidateResult& candidate : entry.candidates) {
    if (candidate.outcome <= Outcome::slower) raced.insert(candidate.strategy);
  }
  CHECK(raced == std::set<std::string>{"stream,block=256,exact", "stream,block=1024,exact"});

  CHECK(tune(doubling, "load-only").strategy == entry.strategy);
  test::check_fails(SEMTUNE_CACHE_MISS, "search_version",
                    [&] { tune(usual_search(), "load-only"); });
}

}  // namespace semtune::core
