// A forest of randomised regression trees, which predicts a number from a few hundred examples.
#pragma once

#include <span>
#include <vector>

#include "support/random.hpp"

namespace semtune::core {

using Features = std::vector<float>;

// Holds one thing that the forest learns from.
struct Example {
  const Features* features;
  double value;
};

// Gives the trees' mean, and how far they disagree.
struct Prediction {
  double mean = 0;
  double spread = 0;
};

// Fits its trees when it is made. There must be at least one example.
class Forest {
 public:
  Forest(std::vector<Example> examples, Random& random);

  [[nodiscard]] Prediction predict(const Features& features) const;

 private:
  // A leaf has the feature -1, and its number is the prediction. Any other node sends what is at
  // most its number to the next node, and the rest to `above`.
  struct Node {
    int feature = -1;
    float number = 0;
    std::size_t above = 0;
  };

  static Node choose_split(std::span<const Example> examples, Random& random);
  void grow(std::span<Example> examples, Random& random);

  std::vector<Node> nodes_;
  std::vector<std::size_t> roots_;
};

}  // namespace semtune::core
