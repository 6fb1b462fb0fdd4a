#include "kinds/pointwise/indexed_test_data.hpp"

#include <numeric>

#include "kinds/pointwise/expected.hpp"
#include "kinds/pointwise/samples.hpp"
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

// Says where a value is not written. No result has all its bits set.
std::optional<std::size_t> first_unwritten(std::string_view values, std::size_t skipped,
                                           int value_bytes) {
  const std::string unwritten(value_bytes, '\xff');
  for (std::size_t at = values.find(unwritten, skipped); at != std::string_view::npos;
       at = values.find(unwritten, at + 1)) {
    if (at % value_bytes == 0) return at / value_bytes;
  }
  return {};
}

// Holds random arrays on one mesh. Its twin has them gathered by plain loops.
class DataOnNumbering final : public TestData {
 public:
  DataOnNumbering(IndexedOperator indexed, Meshes meshes)
      : indexed_(std::move(indexed)),
        meshes_(std::move(meshes)),
        binding_(indexed_.bind(meshes_)),
        precision_(binding_.signature.real_bytes == 8 ? Precision::f64 : Precision::f32) {
    const Declaration& op = indexed_.op;
    Random random(4);
    for (const ArraySpec& output : op.outputs) add_contents(output, !op.is_vector, random);
    contents_.resize(binding_.signature.outputs().size());
    for (const ArraySpec& input : op.inputs) add_contents(input, input.is_field(), random);
    if (indexed_.signature.lists_elements) contents_.push_back(list_of(elements()));
  }

  [[nodiscard]] std::int64_t distinct_elements() const override { return distinct; }
  [[nodiscard]] std::vector<TestSize> sizes() const override { return {{elements()}}; }
  [[nodiscard]] const Binding* binding() const override { return &binding_; }
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return contents_[array];
  }

  [[nodiscard]] std::unique_ptr<TestData> twin() const override {
    std::map<std::size_t, std::string> gathered;
    for (std::size_t n = 0; n < contents_.size(); ++n) {
      const ArraySpec& array = binding_.signature.arrays[n];
      if (array.is_numbered() && array.role != Role::write)
        gathered[n] = bytes_of(as_in_twin(n), precision_of(array));
    }
    return std::make_unique<Rebound>(
        *this, indexed_.bind_unjoined(indexed_.op.is_vector ? binding_.count : elements()),
        std::move(gathered));
  }

  [[nodiscard]] Verdict judge(const Arrangement& /*arrangement*/,
                              const std::vector<std::string_view>& outputs) const override {
    for (std::size_t n = 0; n < indexed_.op.outputs.size(); ++n) {
      const ArraySpec& array = binding_.signature.arrays[n];
      const std::string_view own = outputs[n];
      if (const auto wrong = first_difference(n, own, outputs[n + outputs.size() / 2])) {
        return {.fault = fmt::format(
                    "{}[{}] is not what the kernel gives when plain loops read the numbering",
                    array.name, *wrong)};
      }
      // Both runs may have left the same values out.
      const bool skips = indexed_.signature.lists_elements && !array.extent.is_fixed();
      const std::size_t skipped =
          skips ? array.extent.values * array.components() * array.value_bytes() : 0;
      if (const auto unwritten = first_unwritten(own, skipped, array.value_bytes()))
        return {.fault = fmt::format("{}[{}] is not written", array.name, *unwritten)};
    }
    return {};
  }

 private:
  static constexpr std::int64_t distinct = 61;

  [[nodiscard]] std::int64_t elements() const { return meshes_.front()->elements(); }

  void add_contents(const ArraySpec& declared, bool any_sign, Random& random) {
    const ArraySpec& array = binding_.signature.arrays[contents_.size()];
    if (array.is_struct()) return contents_.push_back(array.example);
    const auto [least, most] = declared.range.value_or(any_sign ? Range{-1, 1} : Range{0.5, 1.5});
    const bool is_read = array.role == Role::read || array.is_in_place();
    std::vector<double> values(is_read ? array.places_for(distinct) * array.components() : 0);
    // The twin has to hold the sums, so a type with fewer digits gets values that have very few.
    const bool is_coarse =
        array.terms == Terms::node_sum && array.value_bytes() < real_bytes(precision_);
    for (std::size_t q = 0; q < values.size(); ++q) {
      values[q] = declared.sample ? sampled(declared, q) : random.between(least, most);
      if (is_coarse) values[q] = std::round(random.between(8, 24)) / 16;
      if (array.is_per_point()) values[q] = rounded(values[q], precision_);
    }
    contents_.push_back(bytes_of(values, precision_of(array)));
  }

  // Adds up each node's points in ascending order.
  [[nodiscard]] std::vector<double> node_sums(const ArraySpec& array,
                                              std::string_view at_points) const {
    const Numbering& mesh = *meshes_[array.mesh];
    const int components = array.components();
    std::vector<double> sums(mesh.nodes() * components);
    std::vector<bool> has_point(mesh.nodes());
    for (std::int64_t q = 0; q < mesh.points(); ++q) {
      const std::int64_t node = mesh.node_of_point()[q];
      for (int c = 0; c < components; ++c) {
        double& sum = sums[node * components + c];
        const double term = real_at(at_points, q * components + c, precision_of(array));
        sum = has_point[node] ? rounded(sum + term, precision_) : term;
      }
      has_point[node] = true;
    }
    return sums;
  }

  // An output in place starts at -0 there, so that it shows the points' own values.
  [[nodiscard]] std::vector<double> as_in_twin(std::size_t n) const {
    const ArraySpec& array = binding_.signature.arrays[n];
    if (array.terms == Terms::node_sum) return node_sums(array, contents_[n]);
    const Numbering& mesh = *meshes_[array.mesh];
    const std::int64_t components = array.components();
    std::vector<double> values(mesh.points() * components, -0.0);
    for (std::int64_t q = 0; q < std::ssize(values) && array.role == Role::read; ++q) {
      values[q] =
          real_at(contents_[n], mesh.node_of_point()[q / components] * components + q % components,
                  precision_of(array));
    }
    return values;
  }

  [[nodiscard]] std::optional<std::size_t> first_difference(std::size_t n, std::string_view own,
                                                            std::string_view of_twin) const {
    const ArraySpec& array = binding_.signature.arrays[n];
    if (!array.is_numbered()) {
      if (own == of_twin) return {};
      return (std::ranges::mismatch(own, of_twin).in1 - own.begin()) / array.value_bytes();
    }
    const Precision stored = precision_of(array);
    const std::vector<double> sums = node_sums(array, of_twin);
    // A type with fewer digits has rounded each of the twin's terms.
    std::vector<double> sizes;
    if (array.value_bytes() < real_bytes(precision_)) {
      std::vector<double> terms(of_twin.size() / array.value_bytes());
      for (std::size_t q = 0; q < terms.size(); ++q)
        terms[q] = std::abs(real_at(of_twin, q, stored));
      sizes = node_sums(array, bytes_of(terms, stored));
    }
    for (std::size_t q = 0; q < sums.size(); ++q) {
      const double due = rounded(
          sums[q] + (array.is_in_place() ? real_at(contents_[n], q, stored) : 0), precision_);
      const double value = real_at(own, q, stored);
      const double allowed = sizes.empty() ? 0 : epsilon(stored) * (sizes[q] + std::abs(due));
      const bool agrees = std::isfinite(due) ? std::abs(value - due) <= allowed
                                             : !sizes.empty() || !std::isfinite(value);
      if (!agrees) return q;
    }
    return {};
  }

  IndexedOperator indexed_;
  Meshes meshes_;
  Binding binding_;
  Precision precision_;  // of the arithmetic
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
    if (indexed_.op.is_numbered()) all.push_back(irregular_test_size(indexed_.meshes.front()));
    return all;
  }

  [[nodiscard]] std::unique_ptr<TestData> for_size(const TestSize& size) const override {
    if (indexed_.op.is_numbered() && size.mesh != TestMesh::unjoined) {
      Meshes meshes;
      for (const ElementSize& element : indexed_.meshes)
        meshes.push_back(make_test_mesh(element, size.elements, size.mesh, meshes.size()));
      return make_test_data_on_mesh(indexed_, meshes);
    }
    std::map<std::size_t, std::string> list;
    if (indexed_.signature.lists_elements)
      list[indexed_.signature.callers_arrays().size() - 1] = list_of(size.elements);
    return std::make_unique<Rebound>(*plain_, indexed_.bind_unjoined(size.elements), list);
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
                                                 const Meshes& meshes) {
  return std::make_unique<DataOnNumbering>(indexed, meshes);
}

}  // namespace semtune::core
