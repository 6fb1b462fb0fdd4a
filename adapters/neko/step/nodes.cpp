#include "neko/step/nodes.hpp"

namespace semtune::neko {
namespace {

const Numbering* nekos_numbering(const Step& step, const Space& space) {
  return step.joiner().numbering_of(space.gather_scatter.own, space.lx);
}

}  // namespace

Nodes::Nodes(const Step& step, const Space& space)
    : joins_own_points_(nekos_numbering(step, space) != nullptr),
      plans_(joins_own_points_
                 ? *nekos_numbering(step, space)
                 : Numbering(space.lx, space.elements, std::vector<std::int64_t>(points_of(space)),
                             Zero::unshared)),
      shares_(step.device().allocate(count() * real_bytes(step.precision()))) {
  Values points(count());
  for (const auto node : plans_.numbering().node_of_point()) ++points[node];
  step.access().write({shares_.get(), count()}, 1.0 / points);
}

void Nodes::join_the_rest(const Step& step, const Space& space, const Outputs& arrays) const {
  if (!joins_own_points_) return step.join(space, arrays);
  for (void* array : arrays) step.join_shared(space, array);
}

}  // namespace semtune::neko
