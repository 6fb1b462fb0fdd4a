// The small least-squares problem of GMRES, which plane rotations keep triangular.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "common/arrays.hpp"

namespace semtune::neko {

// Takes the columns of the Hessenberg matrix one by one.
class LeastSquares {
 public:
  explicit LeastSquares(double first_residual) : right_side_{first_residual} {}

  [[nodiscard]] double residual() const { return std::abs(right_side_.back()); }

  // `below` is the entry under the diagonal.
  void add_column(adapter::Values column, double below) {
    const std::size_t last = columns_.size();
    for (std::size_t n = 0; n < last; ++n) rotations_[n].turn(column[n], column[n + 1]);
    const double length = std::hypot(column[last], below);
    rotations_.push_back({column[last] / length, below / length});
    column[last] = length;
    columns_.push_back(std::move(column));
    right_side_.push_back(0);
    rotations_.back().turn(right_side_[last], right_side_[last + 1]);
  }

  [[nodiscard]] adapter::Values solution() const {
    adapter::Values weights(right_side_.data(), columns_.size());
    for (std::size_t n = columns_.size(); n-- > 0;) {
      weights[n] /= columns_[n][n];
      for (std::size_t k = 0; k < n; ++k) weights[k] -= columns_[n][k] * weights[n];
    }
    return weights;
  }

 private:
  struct Rotation {
    double cosine, sine;

    void turn(double& upper, double& lower) const {
      const double turned = cosine * upper + sine * lower;
      lower = cosine * lower - sine * upper;
      upper = turned;
    }
  };

  std::vector<adapter::Values> columns_;
  std::vector<Rotation> rotations_;
  std::vector<double> right_side_;
};

}  // namespace semtune::neko
