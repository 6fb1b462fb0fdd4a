#include "kinds/join/test_data.hpp"

#include <cmath>
#include <numeric>

#include "kinds/join/binding.hpp"
#include "support/random.hpp"

namespace semtune::core {
namespace {

double combined(JoinAction action, double a, double b) {
  if (action == JoinAction::min) return std::min(a, b);
  if (action == JoinAction::max) return std::max(a, b);
  if (action == JoinAction::copy) return a;  // A node's first place in the buffer counts.
  return action == JoinAction::product ? a * b : a + b;
}

double identity_of(JoinAction action) {
  if (action == JoinAction::min) return INFINITY;
  if (action == JoinAction::max) return -INFINITY;
  return action == JoinAction::product ? 1 : -0.0;
}

// A copy goes to every point of a node, and anything else only to the first. If the buffer has the
// node's own values, those of its points must then count for nothing. A node that is not shared has
// a NaN.
void unpack_into(std::vector<double>& u, JoinAction action, std::vector<double> of_node,
                 std::span<const std::int32_t> node_of, bool has_own) {
  for (std::size_t q = 0; q < u.size(); ++q) {
    double& value = of_node[node_of[q]];
    if (std::isnan(value)) continue;
    if (action == JoinAction::copy) {
      u[q] = value;
    } else if (has_own) {
      u[q] = std::exchange(value, identity_of(action));
    } else {
      u[q] = combined(action, u[q], std::exchange(value, NAN));
    }
  }
}

// Holds random fields on one mesh, and the very bits that plain loops make of them. Those use only
// each point's node, and none of the tables.
class JoinData final : public TestData {
 public:
  JoinData(const JoinOperator& op, Binding binding, const Numbering& numbering,
           const Buffer& shared)
      : precision_(binding.signature.arrays.front().type == ValueType::f64 ? Precision::f64
                                                                           : Precision::f32),
        elements_(numbering.elements()),
        binding_(std::move(binding)) {
    const std::vector<std::int32_t> shared_nodes = nodes_with_ids(numbering, shared.ids);
    std::vector<std::int32_t> each_node(op.per_node ? numbering.nodes() : 0);
    std::iota(each_node.begin(), each_node.end(), 0);
    std::span<const std::int32_t> node_of = numbering.node_of_point();
    if (op.per_node) node_of = each_node;
    for (std::size_t n = 0; n < op.fields.size(); ++n) {
      std::vector<double> u = random_values(node_of.size());
      if (op.step == JoinStep::pack) contents_.emplace_back();
      contents_.push_back(bytes_of(u, precision_));
      if (op.step == JoinStep::unpack) {
        const std::vector<double> buffer = random_values(shared_nodes.size());
        contents_.push_back(bytes_of(buffer, precision_));
        unpack_into(u, op.action, totals(op.action, buffer, shared_nodes, numbering.nodes()),
                    node_of, shared.has_own);
      } else {
        const std::vector<double> of_node = totals(op.action, u, node_of, numbering.nodes());
        u.clear();
        for (const std::int32_t node : op.exchanges() ? std::span(shared_nodes) : node_of)
          u.push_back(of_node[node]);
      }
      expected_.push_back(bytes_of(u, precision_));
    }
  }

  [[nodiscard]] std::int64_t distinct_elements() const override { return elements_; }
  [[nodiscard]] std::vector<TestSize> sizes() const override { return {{elements_}}; }
  [[nodiscard]] const Binding* binding() const override { return &binding_; }
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return contents_[array];
  }

  [[nodiscard]] Verdict judge(const Arrangement& /*arrangement*/,
                              const std::vector<std::string_view>& outputs) const override {
    for (std::size_t n = 0; n < outputs.size(); ++n) {
      if (outputs[n] == expected_[n]) continue;
      const std::size_t q =
          (std::ranges::mismatch(outputs[n], expected_[n]).in1 - outputs[n].begin()) /
          real_bytes(precision_);
      return {.fault = fmt::format("with {} elements, {}[{}] is {}, not {}", elements_,
                                   binding_.signature.arrays[n].name, q,
                                   real_at(outputs[n], q, precision_),
                                   real_at(expected_[n], q, precision_))};
    }
    return {};
  }

 private:
  // They have either sign, and a size from which a long product does not stray far.
  std::vector<double> random_values(std::size_t count) {
    std::vector<double> values(count);
    for (double& value : values) {
      const double offset = random_.between(-0.6, 0.6);
      value = rounded(offset + std::copysign(0.7, offset), precision_);
    }
    return values;
  }

  // A node that has no value gets a NaN.
  [[nodiscard]] std::vector<double> totals(JoinAction action, const std::vector<double>& values,
                                           std::span<const std::int32_t> node_of,
                                           std::int64_t nodes) const {
    std::vector<double> of_node(nodes, NAN);
    for (std::size_t q = 0; q < values.size(); ++q) {
      double& total = of_node[node_of[q]];
      total =
          std::isnan(total) ? values[q] : rounded(combined(action, total, values[q]), precision_);
    }
    return of_node;
  }

  Precision precision_;
  std::int64_t elements_;
  Random random_{5};
  Binding binding_;
  std::vector<std::string> contents_;
  std::vector<std::string> expected_;
};

// Makes a mesh for each size.
class JoinDataBySize final : public TestDataBySize {
 public:
  explicit JoinDataBySize(const JoinProblem& problem)
      : op_(problem.op), signature_(problem.signature), size_(problem.element_size()) {}

  [[nodiscard]] std::vector<TestSize> sizes() const override {
    return {{1}, {37}, irregular_test_size(size_)};
  }

  [[nodiscard]] std::unique_ptr<TestData> for_size(const TestSize& size) const override {
    const SharedNumbering mesh = make_test_mesh(size_, size.elements, size.mesh);
    // A rank shares about as many nodes as its surface has. Some of these are drawn several times.
    const double surface = 6 * std::pow(static_cast<double>(mesh->nodes()), 2.0 / 3);
    SharedIds shared(op_.exchanges() ? static_cast<std::size_t>(surface) : 0);
    Random random(6);
    for (std::int64_t& id : shared) {
      const double point = random.between(0, static_cast<double>(mesh->points()));
      id = mesh->id_of(mesh->node_of_point()[static_cast<std::size_t>(point)]);
    }
    // One kernel serves both kinds of buffer.
    return make_join_test_data(op_, signature_, *mesh,
                               {.ids = shared, .has_own = size.elements != 37});
  }

 private:
  JoinOperator op_;
  Signature signature_;
  ElementSize size_;
};

}  // namespace

std::unique_ptr<TestData> make_join_test_data(const JoinProblem& problem) {
  return std::make_unique<JoinDataBySize>(problem);
}

std::unique_ptr<TestData> make_join_test_data(const JoinOperator& op, const Signature& signature,
                                              const Numbering& numbering, const Buffer& buffer) {
  return std::make_unique<JoinData>(op, bind_join(op, signature, numbering, buffer), numbering,
                                    buffer);
}

}  // namespace semtune::core
