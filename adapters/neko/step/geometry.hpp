// Finds out from Neko's arrays whether the elements are parallelepipeds, and notices a change.
#pragma once

#include "neko/step/step.hpp"

namespace semtune::neko {

// Neko differentiates the coordinates, so a parallelepiped's arrays vary by some thousand
// roundings. This is still far less than the checks allow.
constexpr double allowed_variation(Precision precision) {
  return precision == Precision::f64 ? 0x1p-34 : 0x1p-16;
}

// Watches the geometry of one space, on this rank.
class Geometry {
 public:
  // The advection has only the arrays M.
  enum class Arrays : std::uint8_t { metrics, all };

  explicit Geometry(Arrays arrays) : arrays_(arrays) {}

  // The first call reads the arrays whole. Later ones compare a fingerprint, and wait for that.
  void look_at(Step& step, const Space& space);

  // Compares the fingerprint of M alone, and waits for that.
  [[nodiscard]] bool has_same_metrics(Step& step, const Space& space) const;

  // A mesh that has moved once is likely to move again, so this stays true.
  [[nodiscard]] bool has_changed() const { return has_changed_; }

  // They are null unless every element is a parallelepiped, and nothing has changed.
  [[nodiscard]] const void* constants() const { return constants_.get(); }

 private:
  using Fingerprint = std::array<double, 3>;

  static Fingerprint fingerprint_of(Step& step, const Space& space, Arrays which);

  Arrays arrays_;
  std::optional<Fingerprint> first_;
  bool has_changed_ = false;
  std::shared_ptr<void> constants_;
};

}  // namespace semtune::neko
