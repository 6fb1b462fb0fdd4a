// One array of an operator that is drawn at random, and where its values lie by the manual.
#pragma once

#include <cmath>
#include <numeric>
#include <random>

#include "support/sandbox.hpp"

namespace semtune::test {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int below(std::size_t end) { return static_cast<int>(engine_() % end); }
  bool one_in(int n) { return below(n) == 0; }
  // Either precision holds these exactly.
  double value() { return (below(4096) - 2048) / 2048.0; }
  template <class T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t n = 1; n < values.size(); ++n) std::swap(values[n], values[below(n + 1)]);
  }

 private:
  std::mt19937_64 engine_;
};

// A numbering in a shuffled order, in which some nodes have no point.
struct DrawnMesh {
  int lx, points;  // of an element
  std::int64_t nodes;
  std::vector<std::int32_t> node_of_point;
  Numbering numbering;

  // No element has a node twice.
  static std::shared_ptr<DrawnMesh> draw(int lx, int dim, int elements, Dice& dice) {
    const int points = static_cast<int>(std::lround(std::pow(lx, dim)));
    std::vector<std::int32_t> all(points + points * elements / 3 + 4);
    std::iota(all.begin(), all.end(), 0);
    dice.shuffle(all);
    std::vector<std::int32_t> used(all.begin(), all.end() - 3);
    std::vector<std::int32_t> node_of_point;
    for (int element = 0; element < elements; ++element) {
      dice.shuffle(used);
      node_of_point.insert(node_of_point.end(), used.begin(), used.begin() + points);
    }
    return std::make_shared<DrawnMesh>(
        DrawnMesh{lx, points, std::ssize(all), node_of_point,
                  Numbering::from_nodes(lx, node_of_point, std::ssize(all), dim)});
  }
};

struct DrawnArray {
  std::string name;
  int length = 0;  // 0 if no components are declared
  int side = 0;
  int points = 0;                   // of an element
  std::shared_ptr<DrawnMesh> mesh;  // if it is stored per node
  Terms terms = Terms::direct;
  bool is_single = false;
  Storage storage;
  std::array<std::int64_t, 3> strides{};  // of a point, a component and an element
  std::vector<double> values;

  [[nodiscard]] int components() const { return std::max(1, length); }
  [[nodiscard]] bool has(Terms one) const {
    return (static_cast<int>(terms) & static_cast<int>(one)) != 0;
  }

  [[nodiscard]] std::size_t position(int element, int q, int c) const {
    const std::int64_t place = mesh ? mesh->node_of_point[element * points + q] : q;
    return place * strides[0] + c * strides[1] + (mesh ? 0 : element * strides[2]);
  }

  // Draws its layout, its type and its values. Its gaps get values too.
  void draw_storage(int elements, bool plan_is_single, bool may_be_strided, Dice& dice) {
    const std::int64_t count = components();
    const std::int64_t places = mesh ? mesh->nodes : std::int64_t{elements} * points;
    const std::int64_t in_element = mesh ? 0 : points;
    if (length > 0) storage.components(length);
    const int choice = dice.below(may_be_strided ? 7 : 4);
    strides = {1, places, in_element};
    if (choice == 1 || choice == 2) {
      storage.layout(Layout::interleaved);
      strides = {count, 1, count * in_element};
    } else if (choice == 3 && !mesh) {
      storage.layout(Layout::by_element);
      strides = {1, points, count * points};
    } else if (choice > 3) {
      if (choice == 4) strides = {1, places + 5, in_element};
      if (choice == 5) strides = {2 * count + 1, 2, mesh ? 0 : (2 * count + 1) * points + 3};
      if (choice == 6 && !mesh) strides = {elements, places + 1, 1};  // The element runs fastest.
      storage.strides(strides[0], strides[1], strides[2]);
    }
    is_single = plan_is_single != dice.one_in(4);
    if (is_single != plan_is_single) storage.stored(is_single ? Precision::f32 : Precision::f64);
    const std::int64_t last =
        mesh ? (places - 1) * strides[0] : (points - 1) * strides[0] + (elements - 1) * strides[2];
    values.resize(last + (count - 1) * strides[1] + 1);
    for (double& value : values) value = dice.value();
  }

  // Spells the function's parameter, and one of its components.
  [[nodiscard]] std::string parameter(const std::string& type, bool is_output) const {
    if (length == 0) return fmt::format("{}{} {}", type, is_output ? "&" : "", name);
    return fmt::format("{}{} (&{})[{}]", is_output ? "" : "const ", type, name, length);
  }
  [[nodiscard]] std::string component(int c) const {
    return length == 0 ? name : fmt::format("{}[{}]", name, c);
  }
};

// Holds an array's values on a plan's device, in its stored type.
class OnDevice {
 public:
  OnDevice(const Plan& plan, const std::vector<double>& values, bool is_single)
      : doubles_(plan, is_single ? std::vector<double>() : values),
        floats_(plan,
                std::vector<float>(values.begin(), is_single ? values.end() : values.begin())) {}

  [[nodiscard]] void* data() {
    return floats_.size() > 0 ? static_cast<void*>(floats_.data()) : doubles_.data();
  }
  [[nodiscard]] std::size_t bytes() const { return 8 * doubles_.size() + 4 * floats_.size(); }
  [[nodiscard]] std::vector<double> to_host() const {
    const std::vector<float> floats = floats_.to_host();
    return floats.empty() ? doubles_.to_host() : std::vector<double>(floats.begin(), floats.end());
  }

 private:
  Array<double> doubles_;
  Array<float> floats_;
};

}  // namespace semtune::test
