#include "space/forest.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace semtune::core {
namespace {

constexpr int trees_in_forest = 32;

}  // namespace

Forest::Forest(std::vector<Example> examples, Random& random) {
  for (int tree = 0; tree < trees_in_forest; ++tree) {
    roots_.push_back(nodes_.size());
    grow(examples, random);
  }
}

// Tries one random threshold on each of a third of the features, and takes the split that leaves
// the least variance.
Forest::Node Forest::choose_split(std::span<const Example> examples, Random& random) {
  const auto count = static_cast<double>(examples.size());
  double sum = 0;
  for (const Example& example : examples) sum += example.value;
  Node best{.number = static_cast<float>(sum / count)};
  if (std::ranges::min(examples, {}, &Example::value).value ==
      std::ranges::max(examples, {}, &Example::value).value)
    return best;
  std::vector<int> order(examples.front().features->size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  double best_gain = -1;
  std::size_t tries = 1 + order.size() / 3;
  for (const int feature : order) {
    const auto of = [&](const Example& example) { return (*example.features)[feature]; };
    const auto [least, most] = std::ranges::minmax(examples, {}, of);
    const auto threshold = static_cast<float>(random.between(of(least), of(most)));
    if (threshold >= of(most)) continue;
    double below = 0;
    double sum_below = 0;
    for (const Example& example : examples) {
      below += of(example) <= threshold ? 1 : 0;
      sum_below += of(example) <= threshold ? example.value : 0;
    }
    const double gain =
        sum_below * sum_below / below + (sum - sum_below) * (sum - sum_below) / (count - below);
    if (gain > best_gain) {
      best = {.feature = feature, .number = threshold};
      best_gain = gain;
    }
    if (--tries == 0) break;
  }
  return best;
}

void Forest::grow(std::span<Example> examples, Random& random) {
  const std::size_t here = nodes_.size();
  const Node node = nodes_.emplace_back(choose_split(examples, random));
  if (node.feature < 0) return;
  const auto above = std::ranges::partition(examples, [&](const Example& example) {
    return (*example.features)[node.feature] <= node.number;
  });
  grow(examples.first(examples.size() - above.size()), random);
  nodes_[here].above = nodes_.size();
  grow(above, random);
}

Prediction Forest::predict(const Features& features) const {
  double sum = 0;
  double squares = 0;
  for (std::size_t at : roots_) {
    while (nodes_[at].feature >= 0)
      at = features[nodes_[at].feature] <= nodes_[at].number ? at + 1 : nodes_[at].above;
    sum += nodes_[at].number;
    squares += nodes_[at].number * nodes_[at].number;
  }
  const double mean = sum / trees_in_forest;
  return {mean, std::sqrt(std::max(0.0, squares / trees_in_forest - mean * mean))};
}

}  // namespace semtune::core
