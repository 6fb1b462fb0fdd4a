// A family is one way to run an operator; its knobs span its strategies.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/problem.hpp"
#include "model/target.hpp"

namespace semtune::core {

// A default never changes and a knob never leaves the grammar: printed pins rely on both.
struct Knob {
  std::string name;
  int fallback = 0;
  int least = 0;
  int most = 1;
  bool power_of_two = false;
  Words keywords;  // the spelling of each value, for a knob that is not a number
};

enum class Habitat : std::uint8_t { gpu, cpu, both };

struct Family {
  std::string name;
  Kind kind = Kind::element;
  Habitat habitat = Habitat::gpu;
  int share = 1;            // of the candidates, when there are more than the effort allows
  std::vector<Knob> knobs;  // the first is always printed
  // Throws SEMTUNE_BAD_PIN, with the reason, for a strategy that cannot run.
  LaunchShape (*shape)(const Problem&, const Target&, const Strategy&);
  // Best guess first. The list may repeat itself, and hold strategies that cannot run.
  std::vector<Strategy> (*proposals)(const Problem&, const Target&, bool exhaustive);

  [[nodiscard]] bool runs_on(const Target& target) const {
    return habitat != (target.is_gpu() ? Habitat::cpu : Habitat::gpu);
  }
};

Family flat_family();
Family pencil_family();
Family kstep_family();
Family one_d_family();
Family matrix_family();
Family simd_family();
Family stream_family();
Family reduce_family();
Family cluster_family();

// In the order of preference that settles ties.
const std::vector<Family>& families();

// For pins alone: it has the knobs of all the element families of GPUs, and runs nothing.
const Family& any_family();

// Throws SEMTUNE_BAD_PIN, with the list, if there is none of that name.
const Family& family_named(std::string_view name);

// The knobs that are not given take their defaults.
Strategy make_strategy(std::string_view family, const std::map<std::string, int>& knobs = {});

// Checks the strategy against the problem and the target, and throws as Family::shape does.
LaunchShape launch_shape(const Problem& problem, const Target& target, const Strategy& strategy);

// Whether it keeps the order of sums that makes strategies agree bit for bit.
bool gives_common_bits(const Strategy& strategy);

}  // namespace semtune::core
