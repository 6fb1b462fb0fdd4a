#include "neko/step/overlap.hpp"

#include <algorithm>

namespace semtune::neko {
namespace {

constexpr std::int64_t none = -1;

// Says what one point of an extended element is.
struct Layered {
  int outer_indices;   // 0 inside the element, 1 on a face, and more on an edge
  std::int64_t inner;  // the point of the level that it is, or that a face gives its neighbour
};

Layered layered(std::int64_t point, int extended_lx) {
  const int lx = extended_lx - 2;
  Layered found{};
  std::int64_t stride = 1;
  for (int direction = 0; direction < 3; ++direction, point /= extended_lx, stride *= lx) {
    std::int64_t index = point % extended_lx - 1;
    // The element's own face is the neighbour's too, so the layer behind it is given.
    if (index < 0 || index == lx) {
      ++found.outer_indices;
      index = index < 0 ? 1 : lx - 2;
    }
    found.inner += index * stride;
  }
  found.inner += point * stride;
  return found;
}

// Gives false if a point of a face meets anything but one other such point.
bool take_from_neighbours(const Numbering& joined, std::vector<std::int64_t>& sources) {
  const int lx = joined.lx();
  const std::vector<std::int64_t> nodes = joined.node_of_point();
  std::vector<std::int64_t> last_points(joined.nodes(), none);
  for (std::int64_t point = 0; point < std::ssize(nodes); ++point) {
    const std::int64_t other = std::exchange(last_points[nodes[point]], point);
    if (other == none) continue;
    const Layered here = layered(point, lx);
    const Layered there = layered(other, lx);
    if (here.outer_indices > 1 && there.outer_indices > 1) continue;
    if (here.outer_indices != 1 || there.outer_indices != 1 || sources[other] != none) return false;
    sources[point] = there.inner;
    sources[other] = here.inner;
  }
  return true;
}

}  // namespace

// The nodes are the level's points. A face that another rank shares gets what it has to send, and
// points with no source get spare nodes, a few to each so that no sum is long.
Overlap::Sources Overlap::sources_of(const Step& step, const Space& extended) {
  constexpr int points_of_spare_node = 4;
  const auto& [nekos, own, shared] = extended.gather_scatter;
  std::vector<std::int64_t> sources(points_of(extended), none);
  const Numbering* joined = step.joiner().numbering_of(own, extended.lx);
  const bool are_paired =
      joined != nullptr ? take_from_neighbours(*joined, sources) : own.listed == 0;

  std::vector<int> shared_points(shared.listed);
  if (shared.listed > 0)
    step.access().read_bytes(shared_points.data(), shared.points, shared.listed * sizeof(int));
  for (const int counted_from_1 : shared_points) {
    const Layered point = layered(counted_from_1 - 1, extended.lx);
    if (point.outer_indices == 1) sources.at(counted_from_1 - 1) = point.inner;
  }

  const std::int64_t first_spare = points_in(extended.elements, extended.lx - 2);
  std::int64_t without_source = 0;
  for (std::int64_t n = 0; n < std::ssize(sources); ++n) {
    const Layered point = layered(n, extended.lx);
    if (point.outer_indices == 0) sources[n] = point.inner;
    if (sources[n] == none) sources[n] = first_spare + without_source++ / points_of_spare_node;
  }
  return {Numbering::from_nodes(extended.lx, sources), are_paired};
}

Overlap::Overlap(const Step& step, const Space& extended)
    : Overlap(step, sources_of(step, extended)) {}

Overlap::Overlap(const Step& step, const Sources& sources)
    : plans_(sources.numbering), sent_(step.device()) {
  double has_failed = sources.are_paired ? 0 : 1;
  if (const auto largest = step.neko().largest_over_ranks) largest(&has_failed, 1);
  is_usable_ = has_failed == 0;
  const std::size_t bytes = plans_.numbering().nodes() * real_bytes(step.precision());
  residual_ = step.device().allocate(bytes);
  result_ = step.device().allocate(bytes);
  step.device().fill(residual(), 0, bytes, step.stream());
}

void Overlap::extend_residual(const Step& step, const Space& extended, void* to) {
  plans_.apply(step, kernels::scatter, extended, {to}, {residual()});
  swap_with_other_ranks(step, extended, to);
}

void Overlap::fold_into_result(const Step& step, const Space& extended, void* from) {
  swap_with_other_ranks(step, extended, from);
  plans_.apply(step, kernels::gather, extended, {result()}, {from});
}

// Neko's exchange can only add, so each rank takes its own values from the sums.
void Overlap::swap_with_other_ranks(const Step& step, const Space& extended, void* array) {
  const Callbacks& neko = step.neko();
  if (neko.send == nullptr) return;
  const auto& [nekos, own, shared] = extended.gather_scatter;
  const std::size_t bytes = shared.listed * real_bytes(step.precision());
  void* sent = sent_.with_room_for(bytes, step.stream());
  neko.expect(nekos);
  step.joiner().gather_shared(shared, array, Combining::sum);
  if (bytes > 0)
    step.device().copy(sent, shared.buffer, bytes, Direction::within_device, step.stream());
  neko.send(nekos, step.stream());
  neko.receive(nekos, step.stream());
  if (bytes > 0)
    step.launch(step.plan_of({&kernels::subtract, extended.lx}, extended), shared.listed,
                {shared.buffer}, {sent});
  step.joiner().scatter_shared(shared, array);
}

}  // namespace semtune::neko
