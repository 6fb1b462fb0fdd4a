// Plans that read through a numbering, and the keeping of what follows from Neko's tables.
#pragma once

#include "neko/step/step.hpp"

namespace semtune::neko {

// Has a numbering, and makes each plan on it at the first use.
class MeshPlans {
 public:
  explicit MeshPlans(Numbering numbering) : numbering_(std::move(numbering)) {}

  [[nodiscard]] const Numbering& numbering() const { return numbering_; }

  // A plain vector kernel runs over the nodes, and any other gets the numbering.
  void apply(const Step& step, const Operation& op, const Space& space, const Outputs& outputs,
             Inputs inputs) {
    const Kernel kernel = add_geometry({&op, space.lx}, space, inputs);
    const Plan& plan = plans_.at(kernel, [&] {
      Request request = step.request_for(kernel, space);
      if (!op.is_vector) request.options.numbering(numbering_);
      return Adapter::plan_for(request);
    });
    step.launch(plan, op.is_vector ? numbering_.nodes() : space.elements, outputs, inputs);
  }

 private:
  Numbering numbering_;
  PlanTable<Kernel> plans_;
};

// Keeps one object for each of Neko's gather-scatters. A hook may make their tables anew, at the
// same address or at another.
template <class Object>
class ByTables {
 public:
  explicit ByTables(const Step& /*step*/) {}

  Object& of(const Step& step, const Space& space) {
    const Gathering& own = space.gather_scatter.own;
    const std::uint64_t now = step.device().allocation_id(own.points);
    auto& [allocation, object] = known_[{own.points, own.array_points}];
    if (std::exchange(allocation, now) != now || !object)
      object = std::make_unique<Object>(step, space);
    return *object;
  }

 private:
  std::map<std::pair<const void*, int>, std::pair<std::uint64_t, std::unique_ptr<Object>>> known_;
};

}  // namespace semtune::neko
