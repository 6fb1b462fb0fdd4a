#include <algorithm>

#include "space/element_shape.hpp"
#include "space/gpu_limits.hpp"

namespace semtune::core {
namespace {

LaunchShape block_of(const Problem& problem, int eb) {
  const int lx = problem.lx();
  const int banks = 128 / problem.real_bytes();
  const int r_plane = lx * (lx + 1 - lx % 2);
  const int s_plane = lx * lx + (banks - (lx * lx - lx) % banks) % banks;
  // A pin may ask for far more than any chip has.
  const auto bytes =
      std::int64_t{slots(problem.op)} * eb * lx * (r_plane + s_plane) * problem.real_bytes();
  return {.threads = eb * problem.plane_points(),
          .elements_per_block = eb,
          .shared_bytes = static_cast<int>(std::min<std::int64_t>(bytes, 1 << 30))};
}

LaunchShape shape(const Problem& problem, const Target& target, const Strategy& strategy) {
  check_even_odd(problem, strategy);
  check_packed(problem, target, strategy);
  return block_of(problem, strategy["eb"]);
}

// A strategy in terms that carry over from one lx and chip to another.
struct Recipe {
  int threads;    // to fill a block with
  int registers;  // for each thread; 0 sets no launch bound
  std::map<std::string, int> knobs;
};

Strategy follow(const Recipe& recipe, const Problem& problem, const Target& target) {
  int eb = std::max(1, recipe.threads / problem.plane_points());
  while (eb > 1 && block_of(problem, eb).shared_bytes > target.max_shared_bytes) eb /= 2;
  std::map<std::string, int> knobs = recipe.knobs;
  knobs.insert({{"eb", eb},
                {"evenodd", problem.lx() > 3 ? 1 : 0},
                {"packed", can_pack(problem, target) ? 1 : 0},
                {"address", address_forms(target).front()}});
  if (recipe.registers > 0) {
    knobs["occupancy"] = occupancy_for(target, block_of(problem, eb), recipe.registers);
  }
  return make_strategy("pencil", knobs);
}

std::vector<Recipe> nvidia_recipes(bool exhaustive) {
  std::vector<Recipe> list;
  const auto add = [&](int threads, int registers, int ahead, int prefetch, int relay = 1,
                       int wide = 1) {
    list.push_back({threads,
                    registers,
                    {{"ahead", ahead},
                     {"prefetch", prefetch},
                     {"relay", relay},
                     {"wide", wide},
                     {"evict", 1}}});
  };
  const auto add_paced = [&](int registers, int ahead, int pace, int wide = 1) {
    add(128, registers, ahead, 0, 1, wide);
    list.back().knobs["pace"] = pace;
  };
  for (const int registers : {128, 168, 255}) add(128, registers, 2, 0);
  // Then those that do most for the problems that these serve badly.
  add_paced(168, 1, 2, 0);
  add(64, 128, 4, 2);
  add_paced(128, 2, 2);
  add(64, 255, 4, 0);
  add(128, 128, 2, 2);
  add(128, 168, 2, 3, 1, 0);
  add(128, 168, 2, 4);
  add(128, 168, 4, 4);
  add_paced(168, 2, 1);
  add(128, 128, 4, 0);
  add(128, 255, 4, 2);
  add(128, 128, 4, 2);
  add(64, 168, 4, 1);
  add(64, 255, 4, 1);
  add(128, 128, 0, 0);
  add_paced(168, 2, 2);
  add(128, 168, 2, 0, 0, 0);
  add(128, 255, 4, 0);
  add(256, 96, 2, 0);
  if (!exhaustive) return list;
  for (const int registers : {128, 168, 255}) {
    for (const int ahead : {1, 2}) {
      for (const int pace : {1, 2}) add_paced(registers, ahead, pace);
      if (registers > 128) add_paced(registers, ahead, 2, 0);
    }
  }
  for (const int threads : {128, 256, 64}) {
    for (const int registers : {128, 168, 255}) {
      for (const int ahead : {2, 0, 4}) {
        for (const int prefetch : {0, 1, 2, 4}) {
          add(threads, registers, ahead, prefetch);
        }
      }
    }
  }
  return list;
}

// AMD chips have no prefetch instruction, so loading ahead into registers has to do.
std::vector<Recipe> amd_recipes(bool exhaustive) {
  std::vector<Recipe> list{{256, 0, {}},
                           {64, 0, {}},
                           {256, 0, {{"ahead", 2}}},
                           {64, 0, {{"ahead", 2}}},
                           {256, 0, {{"packed", 0}}},
                           {256, 0, {{"address", 0}}},
                           {256, 0, {{"evenodd", 0}}},
                           {256, 0, {{"evict", 1}}}};
  for (const int evict : {0, 1}) {
    for (const int registers : {0, 128, 256}) {
      for (const int ahead : {0, 2, 4}) {
        for (const int threads : {256, 128, 64}) {
          list.push_back({threads, registers, {{"ahead", ahead}, {"evict", evict}}});
        }
      }
    }
    if (!exhaustive) return list;
  }
  for (const char* knob : {"packed", "address", "evenodd"}) {
    for (Recipe recipe : std::vector(list)) {
      recipe.knobs[knob] = 0;
      list.push_back(recipe);
    }
  }
  return list;
}

std::vector<Strategy> proposals(const Problem& problem, const Target& target, bool exhaustive) {
  const auto recipes = target.backend == Backend::hip ? amd_recipes : nvidia_recipes;
  std::vector<Strategy> list;
  for (const Recipe& recipe : recipes(exhaustive)) list.push_back(follow(recipe, problem, target));
  return list;
}

}  // namespace

Family pencil_family() {
  return {.name = "pencil",
          .share = 8,
          .knobs = {{.name = "eb", .fallback = 1, .least = 1, .most = max_block_threads},
                    {.name = "evenodd"},
                    {.name = "ahead", .most = max_lx},
                    {.name = "prefetch", .most = max_lx},
                    {.name = "pace", .most = max_lx},
                    {.name = "relay"},
                    {.name = "wide"},
                    {.name = "evict"},
                    {.name = "packed"},
                    occupancy_knob(),
                    address_knob()},
          .shape = shape,
          .proposals = proposals};
}

}  // namespace semtune::core
