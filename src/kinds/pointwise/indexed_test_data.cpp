#include "kinds/pointwise/indexed_test_data.hpp"

#include <numeric>

#include "kinds/numbering/tables.hpp"
#include "kinds/pointwise/expected.hpp"
#include "support/random.hpp"

namespace semtune::core {
namespace {

std::vector<std::int32_t> counting_from(std::int32_t first, std::int64_t end) {
  std::vector<std::int32_t> numbers(std::max<std::int64_t>(0, end - first));
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

// Counts what one mesh has.
struct MeshSize {
  std::int64_t elements, points, nodes;
};

// A vector kernel's values are the nodes if it sums over them, and else the points.
std::int64_t count_on(const IndexedOperator& indexed, MeshSize size) {
  if (indexed.op.is_vector)
    return indexed.op.has_input(InputKind::summed) ? size.nodes : size.points;
  return std::max<std::int64_t>(0, size.elements - (indexed.has_list ? 1 : 0));
}

Binding bind(const IndexedOperator& indexed, MeshSize size, std::vector<std::string> tables) {
  Signature signature = indexed.signature;
  const std::size_t first_input = signature.outputs().size();
  for (Array& array : signature.arrays) {
    if (indexed.op.is_vector && !array.extent.is_fixed())
      array.extent = Extent::fixed(count_on(indexed, size));
  }
  for (std::size_t n = 0; n < indexed.op.inputs.size(); ++n) {
    const DeclaredInput& input = indexed.op.inputs[n];
    if (input.is_numbered())
      signature.arrays[first_input + n].extent =
          Extent::fixed(input.kind == InputKind::summed ? size.points : size.nodes);
  }
  return with_tables(signature, std::move(tables), count_on(indexed, size));
}

// Each point is a node of its own.
Binding bind_unjoined(const IndexedOperator& indexed, std::int64_t elements, std::int64_t points) {
  const MeshSize size{.elements = elements, .points = points, .nodes = points};
  if (!indexed.op.is_numbered()) return bind(indexed, size, {});
  const std::vector<std::int32_t> own = counting_from(0, points);
  if (!indexed.op.has_input(InputKind::summed)) return bind(indexed, size, {raw_bytes_of(own)});
  return bind(indexed, size,
              {sum_table(points, [&](std::int64_t n) { return std::span(own).subspan(n, 1); })});
}

// The list leaves element 0 out. Its order shows a kernel that takes a place in it for an element,
// and is still that of the memory, in the main. Its last entry is not used.
std::string list_of(std::int64_t elements) {
  std::vector<std::int32_t> list = counting_from(1, elements + 1);
  for (std::size_t n = 0; n + 3 < list.size(); n += 3) std::swap(list[n], list[n + 2]);
  return raw_bytes_of(list);
}

// Gives the contents of other test data a binding and a list.
class Rebound final : public TestData {
 public:
  Rebound(const TestData& original, Binding binding, std::map<std::size_t, std::string> replaced)
      : original_(original), binding_(std::move(binding)), replaced_(std::move(replaced)) {}

  [[nodiscard]] std::int64_t distinct_elements() const override {
    return original_.distinct_elements();
  }
  [[nodiscard]] int elements_per_run() const override { return original_.elements_per_run(); }
  [[nodiscard]] std::vector<TestSize> sizes() const override { return {}; }
  [[nodiscard]] const Binding* binding() const override { return &binding_; }
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return replaced_.contains(array) ? replaced_.at(array) : original_.contents(array);
  }
  [[nodiscard]] Verdict judge(const Arrangement& arrangement,
                              const std::vector<std::string_view>& outputs) const override {
    return original_.judge(arrangement, outputs);
  }

 private:
  const TestData& original_;
  Binding binding_;
  std::map<std::size_t, std::string> replaced_;
};

// Holds random arrays on one mesh. Its twin has them gathered by plain loops.
class DataOnNumbering final : public TestData {
 public:
  DataOnNumbering(IndexedOperator indexed, SharedNumbering numbering)
      : indexed_(std::move(indexed)), numbering_(std::move(numbering)) {
    const Numbering& mesh = *numbering_;
    const Declaration& op = indexed_.op;
    binding_ = bind(
        indexed_, {.elements = mesh.elements(), .points = mesh.points(), .nodes = mesh.nodes()},
        {op.has_input(InputKind::summed)
             ? sum_table(mesh.nodes(), [&](std::int64_t node) { return mesh.points_of(node); })
             : raw_bytes_of(mesh.node_of_point())});
    Random random(4);
    const auto add = [&](bool is_read, std::optional<Range> given, bool any_sign) {
      const Array& array = binding_.signature.arrays[contents_.size()];
      const auto [least, most] = given.value_or(any_sign ? Range{-1, 1} : Range{0.5, 1.5});
      std::vector<double> values(is_read ? array.bytes_for(distinct) / array.value_bytes() : 0);
      for (double& value : values) value = random.between(least, most);
      contents_.push_back(bytes_of(values, precision_of(array)));
    };
    for (const DeclaredOutput& output : op.outputs)
      add(output.in_place, output.range, !op.is_vector);
    contents_.resize(binding_.signature.outputs().size());
    for (const DeclaredInput& input : op.inputs) add(true, input.range, op.is_field(input.kind));
    if (indexed_.has_list) contents_.push_back(list_of(mesh.elements()));
  }

  [[nodiscard]] std::int64_t distinct_elements() const override { return distinct; }
  [[nodiscard]] std::vector<TestSize> sizes() const override { return {}; }
  [[nodiscard]] const Binding* binding() const override { return &binding_; }
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return contents_[array];
  }

  [[nodiscard]] std::unique_ptr<TestData> twin() const override {
    const Declaration& op = indexed_.op;
    std::map<std::size_t, std::string> gathered;
    for (std::size_t n = 0; n < op.inputs.size(); ++n) {
      const std::size_t array = binding_.signature.outputs().size() + n;
      if (op.inputs[n].is_numbered())
        gathered[array] = gathered_by_plain_loops(array, op.inputs[n].kind);
    }
    const std::int64_t points = op.is_vector ? binding_.count : numbering_->points();
    return std::make_unique<Rebound>(*this, bind_unjoined(indexed_, numbering_->elements(), points),
                                     std::move(gathered));
  }

  [[nodiscard]] Verdict judge(const Arrangement& /*arrangement*/,
                              const std::vector<std::string_view>& outputs) const override {
    for (std::size_t n = 0; n < indexed_.op.outputs.size(); ++n) {
      const Array& array = binding_.signature.arrays[n];
      const std::string_view own = outputs[n];
      const std::string_view due = outputs[n + outputs.size() / 2];
      if (own != due) {
        return {.fault = fmt::format(
                    "{}[{}] is not what the kernel gives when plain loops read the numbering",
                    array.name,
                    (std::ranges::mismatch(own, due).in1 - own.begin()) / array.value_bytes())};
      }
      // Both runs may have left the same values out. No result has all its bits set.
      const std::string unwritten(array.value_bytes(), '\xff');
      const std::size_t skipped =
          indexed_.has_list && !array.extent.is_fixed() ? array.bytes_for(1) : 0;
      for (std::size_t at = own.find(unwritten, skipped); at != std::string_view::npos;
           at = own.find(unwritten, at + 1)) {
        if (at % unwritten.size() == 0)
          return {.fault = fmt::format("{}[{}] is not written", array.name, at / unwritten.size())};
      }
    }
    return {};
  }

 private:
  static constexpr std::int64_t distinct = 61;

  [[nodiscard]] std::string gathered_by_plain_loops(std::size_t array, InputKind kind) const {
    const Precision precision = precision_of(binding_.signature.arrays[array]);
    const std::vector<std::int32_t>& node_of_point = numbering_->node_of_point();
    std::vector<double> values(
        kind == InputKind::summed ? numbering_->nodes() : numbering_->points(), -0.0);
    for (std::size_t q = 0; q < node_of_point.size(); ++q) {
      if (kind == InputKind::summed) {
        double& sum = values[node_of_point[q]];
        sum = rounded(sum + real_at(contents_[array], q, precision), precision);
      } else {
        values[q] = real_at(contents_[array], node_of_point[q], precision);
      }
    }
    return bytes_of(values, precision);
  }

  IndexedOperator indexed_;
  SharedNumbering numbering_;
  Binding binding_;
  std::vector<std::string> contents_;
};

// Chooses between the two steps of the check.
class IndexedTestData final : public TestDataBySize {
 public:
  IndexedTestData(IndexedOperator indexed, std::unique_ptr<TestData> plain)
      : indexed_(std::move(indexed)), plain_(std::move(plain)) {}

  [[nodiscard]] std::vector<TestSize> sizes() const override {
    std::vector<TestSize> all = plain_->sizes();
    for (TestSize& size : all) size.mesh = TestMesh::unjoined;
    if (indexed_.op.is_numbered()) all.push_back(irregular_test_size(indexed_.lx));
    return all;
  }

  [[nodiscard]] std::unique_ptr<TestData> for_size(const TestSize& size) const override {
    const int lx = indexed_.lx;
    if (indexed_.op.is_numbered() && size.mesh != TestMesh::unjoined)
      return make_test_data_on_mesh(indexed_, make_test_mesh(lx, size.elements, size.mesh));
    std::map<std::size_t, std::string> list;
    if (indexed_.has_list)
      list[indexed_.signature.callers_arrays().size() - 1] = list_of(size.elements);
    const std::int64_t points = size.elements * (indexed_.op.is_vector ? 1 : lx * lx * lx);
    return std::make_unique<Rebound>(*plain_, bind_unjoined(indexed_, size.elements, points), list);
  }

 private:
  IndexedOperator indexed_;
  std::unique_ptr<TestData> plain_;
};

}  // namespace

std::unique_ptr<TestData> make_indexed_test_data(const IndexedOperator& indexed,
                                                 std::unique_ptr<TestData> plain) {
  return std::make_unique<IndexedTestData>(indexed, std::move(plain));
}

std::unique_ptr<TestData> make_test_data_on_mesh(const IndexedOperator& indexed,
                                                 const SharedNumbering& numbering) {
  return std::make_unique<DataOnNumbering>(indexed, numbering);
}

}  // namespace semtune::core
