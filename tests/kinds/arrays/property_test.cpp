// Operators that are drawn at random, under strategies that are drawn too. SEMTUNE_TEST_DRAWS, such
// as 100-400, draws others than the usual few.
#include "api/boundary.hpp"
#include "kinds/arrays/drawn_operator.hpp"
#include "kinds/element/problem.hpp"
#include "kinds/pointwise/findings.hpp"
#include "kinds/pointwise/plain_kernel.hpp"
#include "space/searcher.hpp"

namespace semtune::test {
namespace {

// Each back end gets seeds of its own.
std::vector<unsigned> seeds_for(const std::string& given, unsigned count) {
  const Device device;
  const bool is_cpu = device.backend() == Backend::cpu;
  unsigned first = is_cpu ? 0 : 1000 * device.wave_size();
  if (const Words ends = core::split(given, '-'); ends.size() == 2) {
    first = std::stoi(ends[0]);
    count = std::stoi(ends[1]) + 1 - first;
  }
  std::vector<unsigned> seeds(count);
  std::iota(seeds.begin(), seeds.end(), first);
  return seeds;
}

// The families take turns, and then one of the family's seeds is drawn.
core::Strategy drawn_strategy(const core::Space& space, unsigned seed) {
  const std::vector<std::vector<core::Strategy>> lists = space.seeds(true);
  const std::vector<core::Strategy>& list = lists[seed % lists.size()];
  return list[Dice(seed).below(list.size())];
}

Plan plan_with_drawn_strategy(int lx, Options options, unsigned seed) {
  const core::Request request(lx, core::options_of(options.get()).resolve());
  const std::string pin =
      core::to_text(drawn_strategy(request.space(core::Context(request.settings).target()), seed));
  INFO(pin);
  return tune_or_load(lx, options.strategy(pin));
}

// Applies a plan to fresh copies of these arrays, and gives the outputs.
std::vector<std::vector<double>> applied(const Plan& plan, const DrawnOperator& drawn,
                                         std::span<const DrawnArray> outputs, bool has_sum,
                                         std::span<const DrawnArray> fields) {
  std::vector<OnDevice> arrays;
  for (const DrawnArray& output : outputs)
    arrays.emplace_back(plan, output.values, output.is_single);
  if (has_sum) arrays.emplace_back(plan, std::vector{0.0}, false);
  const int written = static_cast<int>(arrays.size());
  for (const DrawnArray& field : fields) arrays.emplace_back(plan, field.values, field.is_single);
  for (const DrawnArray& one : drawn.coefficients)
    arrays.emplace_back(plan, one.values, one.is_single);
  std::vector<void*> pointers;
  std::vector<std::size_t> bytes;
  for (OnDevice& array : arrays) {
    pointers.push_back(array.data());
    bytes.push_back(array.bytes());
  }
  DrawnOperator::Constants constants = drawn.constants;
  pointers.push_back(&constants);
  bytes.push_back(sizeof(constants));
  detail::check(semtune_apply_sized(plan.get(), drawn.elements, pointers.data(), bytes.data(),
                                    written, pointers.data() + written, bytes.data() + written,
                                    static_cast<int>(bytes.size()) - written, nullptr));
  std::vector<std::vector<double>> results(written);
  for (int n = 0; n < written; ++n) results[n] = arrays[n].to_host();
  return results;
}

// It is relative to the largest value that is due.
double largest_miss(const std::vector<double>& values, const std::vector<double>& due) {
  REQUIRE(values.size() == due.size());
  double miss = 0;
  double scale = 0;
  for (std::size_t q = 0; q < due.size(); ++q) {
    miss = std::isfinite(values[q]) ? std::max(miss, std::abs(values[q] - due[q])) : HUGE_VAL;
    scale = std::max(scale, std::abs(due[q]));
  }
  REQUIRE(scale > 0);
  return miss / scale;
}

double allowed_in(bool is_single) { return is_single ? 2e-5 : 1e-12; }

// Says where entry c of a place lies, in an array that has the layout of `like`.
std::size_t entry_position(const DrawnArray& like, int elements, int place, int c, int entries) {
  const std::int64_t places = like.mesh ? like.mesh->nodes : elements * like.points;
  if (like.components() > 1 && like.strides[1] == 1) return place * entries + c;
  if (like.components() == 1 || like.strides[1] == places) return place + c * places;
  return (place / like.points * entries + c) * like.points + place % like.points;
}

// Gives the blocks at the nodes, in the output's layout, from the operator on each unit vector.
std::vector<double> blocks_from_unit_vectors(const Plan& plan, DrawnOperator drawn) {
  DrawnArray& unknown = drawn.fields[0];
  const DrawnArray& output = drawn.outputs[0];
  const int size = unknown.components();
  const int places = static_cast<int>(output.values.size()) / size;
  std::vector<double> blocks(output.values.size() * size);
  for (int n = 0; n < places * size; ++n) {
    const int place = n / size;
    std::ranges::fill(unknown.values, 0);
    unknown.values[unknown.mesh ? place * unknown.strides[0] + n % size * unknown.strides[1]
                                : unknown.position(place / unknown.points, place % unknown.points,
                                                   n % size)] = 1;
    const std::vector<double> column =
        applied(plan, drawn, drawn.outputs, drawn.has_sum, drawn.fields)[0];
    for (int row = 0; row < size; ++row) {
      blocks[entry_position(output, drawn.elements, place, row * size + n % size, size * size)] =
          column[entry_position(output, drawn.elements, place, row, size)];
    }
  }
  return blocks;
}

void check_against_plain_loops(const DrawnOperator& drawn, const Options& options, unsigned seed) {
  INFO(fmt::format("seed {}, dim {}, lx {}, lxd {}\n{}", seed, drawn.dim, drawn.lx, drawn.lxd,
                   drawn.source()));
  const Plan plan = plan_with_drawn_strategy(drawn.lx, options, seed);
  INFO(plan.strategy());
  const auto results = applied(plan, drawn, drawn.outputs, drawn.has_sum, drawn.fields);
  const auto due = drawn.by_plain_loops();
  for (std::size_t n = 0; n < due.size(); ++n) {
    const bool is_single =
        drawn.is_single || (n < drawn.outputs.size() && drawn.outputs[n].is_single);
    CHECK(largest_miss(results[n], due[n]) < allowed_in(is_single));
  }
  CHECK((applied(plan, drawn, drawn.outputs, drawn.has_sum, drawn.fields) == results));
}

bool suits_corners(const DrawnOperator& drawn) {
  const auto is_larger = [](const DrawnArray& array) { return array.side > 2; };
  return drawn.lx == 2 && drawn.lxd <= 2 && !drawn.has_sum &&
         std::ranges::none_of(drawn.fields, is_larger) &&
         std::ranges::none_of(drawn.outputs, is_larger);
}

// Threads load such coefficients together, and an even number of components is padded.
bool interleaves(const DrawnOperator& drawn, bool has_odd_count) {
  return std::ranges::any_of(drawn.coefficients, [&](const DrawnArray& array) {
    return array.components() > 1 && (array.components() % 2 == 1) == has_odd_count &&
           array.strides[0] == array.components() && array.is_single == drawn.is_single;
  });
}

}  // namespace

TEST_EVERYWHERE("Drawn operators agree with plain loops, and give the same bits twice",
                drawn_operators) {
  for (const unsigned seed : seeds_for(core::environment("SEMTUNE_TEST_DRAWS"), 8)) {
    const DrawnOperator drawn(seed, false);
    check_against_plain_loops(drawn, drawn.options(), seed);
  }
}

// Few draws have two points along each direction, so the test above seldom meets this family.
TEST_ON_GPUS("Drawn operators agree with plain loops in the family corners", drawn_corners,
             "[unsanitized]") {
  const std::vector<unsigned> seeds = seeds_for(core::environment("SEMTUNE_TEST_DRAWS"), 4);
  unsigned seed = seeds.front();
  for (std::size_t found = 0; found < seeds.size(); ++seed) {
    const DrawnOperator drawn(seed, false);
    if (!suits_corners(drawn) || drawn.lxd != 2 * static_cast<int>(found % 2)) continue;
    check_against_plain_loops(drawn, drawn.options().strategy("corners"), seed);
    ++found;
  }
}

TEST_ON_GPUS("Drawn operators agree with plain loops when corners loads in teams", drawn_teams,
             "[unsanitized]") {
  const std::vector<unsigned> seeds = seeds_for(core::environment("SEMTUNE_TEST_DRAWS"), 4);
  unsigned seed = seeds.front();
  for (std::size_t found = 0; found < seeds.size(); ++seed) {
    const DrawnOperator drawn(seed, false);
    if (!suits_corners(drawn) || drawn.dim != 3 - static_cast<int>(found / 2 % 3) ||
        !interleaves(drawn, found % 2 == 1))
      continue;
    check_against_plain_loops(drawn, drawn.options().strategy("corners,team=1"), seed);
    ++found;
  }
}

TEST_ON_GPUS("Drawn operators agree with plain loops when pencil stages their coefficients",
             drawn_stages, "[unsanitized]") {
  const std::vector<unsigned> seeds = seeds_for(core::environment("SEMTUNE_TEST_DRAWS"), 4);
  unsigned seed = seeds.front();
  for (std::size_t found = 0; found < seeds.size(); ++seed) {
    const DrawnOperator drawn(seed, false);
    const auto has_own_lx = [&](const DrawnArray& array) { return array.side != drawn.lx; };
    if (drawn.dim < 3 || !interleaves(drawn, found % 2 == 1) ||
        std::ranges::any_of(drawn.fields, has_own_lx) ||
        std::ranges::any_of(drawn.outputs, has_own_lx) ||
        drawn.outputs.back().terms == (Terms::at_points | Terms::in_place))
      continue;
    check_against_plain_loops(drawn, drawn.options().strategy("pencil,eb=3,stage=1,exact"), seed);
    ++found;
  }
}

TEST_EVERYWHERE("A diagonal and its point blocks agree with the operator on unit vectors",
                drawn_diagonals) {
  for (const unsigned seed : seeds_for(core::environment("SEMTUNE_TEST_DRAWS"), 2)) {
    const DrawnOperator drawn(seed, true);
    INFO(fmt::format("seed {}, dim {}, lx {}, lxd {}\n{}", seed, drawn.dim, drawn.lx, drawn.lxd,
                     drawn.source()));
    const std::vector<double> blocks = blocks_from_unit_vectors(
        tune_or_load(drawn.lx, drawn.options().mode(Mode::no_tune)), drawn);
    DrawnArray entries = drawn.outputs[0];
    const int size = entries.components();
    std::vector<double> diagonal(entries.values.size());
    for (int n = 0; n < std::ssize(diagonal); ++n) {
      diagonal[entry_position(entries, drawn.elements, n / size, n % size, size)] =
          blocks[entry_position(entries, drawn.elements, n / size, n % size * (size + 1),
                                size * size)];
    }
    for (const Assemble part : {Assemble::diagonal, Assemble::point_blocks}) {
      const std::vector<double>& due = part == Assemble::diagonal ? diagonal : blocks;
      entries.values.resize(due.size());
      const Plan plan = plan_with_drawn_strategy(drawn.lx, drawn.options().assemble(part), seed);
      INFO(plan.strategy());
      CHECK(largest_miss(
                applied(plan, drawn, {&entries, 1}, false, std::span(drawn.fields).subspan(1))[0],
                due) < allowed_in(drawn.is_single || entries.is_single));
    }
  }
}

TEST_CASE("Drawn operators and their checks compile with the real hipRTC and NVRTC", "[thorough]") {
  Sandbox box;
  box.share_binaries();
  const core::Target target = core::target_named(GENERATE("gfx90a", "sm_90"));
  const std::array is_built{SEMTUNE_WITH_HIP, SEMTUNE_WITH_CUDA};
  SKIP_UNLESS(is_built.at(target.backend == core::Backend::cuda) != 0, "built without it");
  for (const unsigned seed : seeds_for(core::environment("SEMTUNE_TEST_DRAWS"), 6)) {
    const bool assembles = seed % 3 == 2;
    const DrawnOperator drawn(seed, assembles);
    INFO(fmt::format("seed {} on {}", seed, target.arch));
    const auto problem_with = [&](Assemble part) {
      return make_problem(drawn.lx,
                          core::options_of(drawn.options().assemble(part).get()).resolve().problem);
    };
    const auto problem = problem_with(assembles ? Assemble::point_blocks : Assemble::none);
    const auto linear =
        std::dynamic_pointer_cast<const core::ElementProblem>(problem_with(Assemble::none));
    const core::Space space(*problem, target);
    const core::Log log(core::LogLevel::off);
    core::Builder builder({.target = target}, core::Store(settings_of({}), log), log);
    const auto built =
        builder.build({space.candidate(drawn_strategy(space, seed)),
                       {.source = plain_source(linear->with(linear->op.as_in_reference()), target)},
                       {.source = declaration_check_source(*linear, target)}});
    for (const core::BuildResult& one : built) {
      INFO(one.failure);
      REQUIRE(one.ok());
    }
    CHECK_NOTHROW(require_no_findings(*linear, built.back().binary));
  }
}

}  // namespace semtune::test
