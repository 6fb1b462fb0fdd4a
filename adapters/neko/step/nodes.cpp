#include "neko/step/nodes.hpp"

namespace semtune::neko {
namespace {

// A hook may make Neko's tables anew, at the same address or at another.
struct KnownNodes {
  explicit KnownNodes(const Step& /*step*/) {}

  std::map<std::pair<const void*, int>, std::pair<std::uint64_t, std::unique_ptr<Nodes>>> by_table;
};

const Numbering* nekos_numbering(const Step& step, const Space& space) {
  return step.joiner().numbering_of(space.gather_scatter.own, space.lx);
}

}  // namespace

Nodes& Nodes::of(Step& step, const Space& space) {
  const Gathering& own = space.gather_scatter.own;
  const std::uint64_t now = step.device().allocation_id(own.points);
  auto& [allocation, nodes] = step.state<KnownNodes>().by_table[{own.points, own.array_points}];
  if (std::exchange(allocation, now) != now || !nodes) nodes = std::make_unique<Nodes>(step, space);
  return *nodes;
}

Nodes::Nodes(const Step& step, const Space& space)
    : joins_own_points_(nekos_numbering(step, space) != nullptr),
      numbering_(joins_own_points_
                     ? *nekos_numbering(step, space)
                     : Numbering(space.lx, space.elements,
                                 std::vector<std::int64_t>(points_of(space)), Zero::unshared)),
      shares_(step.device().allocate(count() * real_bytes(step.precision()))) {
  Values points(count());
  for (const auto node : numbering_.node_of_point()) ++points[node];
  step.access().write({shares_.get(), count()}, 1.0 / points);
}

void Nodes::join_the_rest(const Step& step, const Space& space, const Outputs& arrays) const {
  step.join(space, arrays,
            joins_own_points_ ? Step::Joined::shared_nodes : Step::Joined::all_nodes);
}

void Nodes::apply(const Step& step, const Operation& op, const Space& space, const Outputs& outputs,
                  Inputs inputs) {
  const Kernel kernel = add_geometry({&op, space.lx}, space, inputs);
  const Plan& plan = plans_.at(kernel, [&] {
    Request request = step.request_for(kernel, space);
    if (!op.is_vector) request.options.numbering(numbering_);
    return Adapter::plan_for(request);
  });
  step.launch(plan, op.is_vector ? count() : space.elements, outputs, inputs);
}

}  // namespace semtune::neko
