#include "kinds/pointwise/indexed_test_data.hpp"

#include <numeric>

#include "kinds/pointwise/expected.hpp"
#include "support/random.hpp"

namespace semtune::core {
namespace {

// The list leaves element 0 out. Its order shows a kernel that takes a place in it for an element,
// and is still that of the memory, in the main. Its last entry is not used.
std::string list_of(std::int64_t elements) {
  std::vector<std::int32_t> list(elements);
  std::iota(list.begin(), list.end(), 1);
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
  DataOnNumbering(IndexedOperator indexed, SharedNumbering numbering, Binding binding)
      : indexed_(std::move(indexed)),
        numbering_(std::move(numbering)),
        binding_(std::move(binding)) {
    const Declaration& op = indexed_.op;
    Random random(4);
    const auto add = [&](bool is_read, std::optional<Range> given, bool any_sign) {
      const ArraySpec& array = binding_.signature.arrays[contents_.size()];
      const auto [least, most] = given.value_or(any_sign ? Range{-1, 1} : Range{0.5, 1.5});
      std::vector<double> values(is_read ? array.bytes_for(distinct) / array.value_bytes() : 0);
      for (double& value : values) value = random.between(least, most);
      contents_.push_back(bytes_of(values, precision_of(array)));
    };
    for (const ArraySpec& output : op.outputs)
      add(output.is_in_place(), output.range, !op.is_vector);
    contents_.resize(binding_.signature.outputs().size());
    for (const ArraySpec& input : op.inputs) add(true, input.range, input.is_field());
    if (indexed_.signature.lists_elements) contents_.push_back(list_of(numbering_->elements()));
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
      if (op.inputs[n].is_numbered()) gathered[array] = gathered_by_plain_loops(array);
    }
    const std::int64_t points = op.is_vector ? binding_.count : numbering_->points();
    return std::make_unique<Rebound>(*this, indexed_.bind_unjoined(numbering_->elements(), points),
                                     std::move(gathered));
  }

  [[nodiscard]] Verdict judge(const Arrangement& /*arrangement*/,
                              const std::vector<std::string_view>& outputs) const override {
    for (std::size_t n = 0; n < indexed_.op.outputs.size(); ++n) {
      const ArraySpec& array = binding_.signature.arrays[n];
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
          indexed_.signature.lists_elements && !array.extent.is_fixed() ? array.bytes_for(1) : 0;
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

  [[nodiscard]] std::string gathered_by_plain_loops(std::size_t array) const {
    const bool is_summed = binding_.signature.arrays[array].terms == Terms::node_sum;
    const Precision precision = precision_of(binding_.signature.arrays[array]);
    const std::vector<std::int32_t>& node_of_point = numbering_->node_of_point();
    std::vector<double> values(is_summed ? numbering_->nodes() : numbering_->points(), -0.0);
    for (std::size_t q = 0; q < node_of_point.size(); ++q) {
      if (is_summed) {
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
    if (indexed_.op.is_numbered() && size.mesh != TestMesh::unjoined) {
      const SharedNumbering mesh = make_test_mesh(lx, size.elements, size.mesh);
      return make_test_data_on_mesh(indexed_, mesh, indexed_.bind(*mesh));
    }
    std::map<std::size_t, std::string> list;
    if (indexed_.signature.lists_elements)
      list[indexed_.signature.callers_arrays().size() - 1] = list_of(size.elements);
    const std::int64_t points = size.elements * (indexed_.op.is_vector ? 1 : lx * lx * lx);
    return std::make_unique<Rebound>(*plain_, indexed_.bind_unjoined(size.elements, points), list);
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
                                                 const SharedNumbering& numbering,
                                                 Binding binding) {
  return std::make_unique<DataOnNumbering>(indexed, numbering, std::move(binding));
}

}  // namespace semtune::core
