// The Schwarz smoother solves on each element with one layer of its neighbours, and gives them
// their part of the solution. One table says where each point of such an extended element comes
// from, and so where its result goes.
#pragma once

#include "neko/step/mesh_plans.hpp"

namespace semtune::neko {

// Moves values between the elements of a level and the extended ones.
class Overlap {
 public:
  // Every rank has to make this at the same time.
  Overlap(const Step& step, const Space& extended);

  // It is false on every rank if, on any, Neko's tables do not join the faces in pairs.
  [[nodiscard]] bool is_usable() const { return is_usable_; }

  // Both have a value for each of the level's points, and then spare ones. Those of the residual
  // must stay zero.
  [[nodiscard]] void* residual() const { return residual_.get(); }
  [[nodiscard]] void* result() const { return result_.get(); }

  void extend_residual(const Step& step, const Space& extended, void* to);

  // It overwrites the faces that other ranks share.
  void fold_into_result(const Step& step, const Space& extended, void* from);

 private:
  // Numbers the extended points by their sources, and says whether this rank's faces are in pairs.
  struct Sources {
    Numbering numbering;
    bool are_paired;
  };

  static Sources sources_of(const Step& step, const Space& extended);
  Overlap(const Step& step, const Sources& sources);
  void swap_with_other_ranks(const Step& step, const Space& extended, void* array);

  bool is_usable_;
  MeshPlans plans_;
  std::shared_ptr<void> residual_;
  std::shared_ptr<void> result_;
  DeviceBuffer sent_;
};

}  // namespace semtune::neko
