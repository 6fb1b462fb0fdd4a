// Shows what the search finds on a chip for which nobody has measured seeds. It tunes each problem
// with the seeds, and again from the families' defaults alone, and times both winners.
#include <CLI/CLI.hpp>
#include <iostream>

#include "model/target.hpp"
#include "support/file.hpp"
#include "tuner/bench.hpp"
#include "tuner/options.hpp"
#include "tuner/search_plan.hpp"
#include "tuner/tuner.hpp"

namespace {

using namespace semtune::core;

std::unique_ptr<Searcher> start_from_defaults(const Space& space, const SearchStart& /*start*/) {
  std::vector<Strategy> defaults;
  for (const Family* family : space.families()) defaults.push_back(make_strategy(family->name));
  return make_learning_searcher(space, defaults);
}

// Says how long a tuning took, and how fast its winner is.
struct TimedTuning {
  double seconds;
  Benchmark benchmark;
};

// Each has an empty cache, so that neither gains from the other's binaries or winners.
TimedTuning tune_and_time(int lx, Settings settings, const SearchMethod& method) {
  const TemporaryFolder cache;
  settings.cache_dir = cache.path();
  const Request request(lx, settings, method);
  Context context(settings);
  const Deadline clock;
  tune_or_load(request, context);
  const double seconds = clock.seconds_spent();
  return {seconds, bench(request, context, {request.problem.workload.elements_in(1 << 24)})};
}

}  // namespace

int main(int argc, char** argv) try {
  Words operators{"ax_helm", "ax_helm_vector", "advect"};
  std::vector<int> sizes{4, 8, 12};
  CLI::App app("Tunes with the seeds and without them.");
  app.add_option("--operator", operators)->delimiter(',')->capture_default_str();
  app.add_option("--lx", sizes)->delimiter(',')->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  for (const std::string& op : operators) {
    for (const int lx : sizes) {
      Options options;
      options.set("operator", op);
      options.set("budget", "0");
      const Benchmark seeded = tune_and_time(lx, options.resolve(), usual_search()).benchmark;
      // The normal effort has this budget on a chip without measured seeds.
      options.set("budget", "auto");
      Settings settings = options.resolve();
      settings.budget = budget_to_learn({lx, settings}, target_named("gfx942"));
      const auto [seconds, learnt] = tune_and_time(lx, settings, {"defaults", start_from_defaults});
      std::cout << fmt::format(
                       "{} lx {}: {:.1f} us with seeds, {:.1f} us without ({:+.1f}%), after {} "
                       "evaluations in {:.1f} s: {}\n",
                       op, lx, seeded.time_us, learnt.time_us,
                       100 * (learnt.time_us / seeded.time_us - 1), learnt.entry.candidates.size(),
                       seconds, learnt.entry.strategy)
                << std::flush;
    }
  }
} catch (const std::exception& error) {
  std::cerr << "without_seeds: " << error.what() << '\n';
  return 1;
}
