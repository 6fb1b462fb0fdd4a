#include "kinds/pointwise/samples.hpp"

#include "support/error.hpp"

namespace semtune::core {
namespace {

// Reads the elements of one sample.
class SampleReader {
 public:
  // A vector kernel's element is one place, whatever numbering it reads through.
  SampleReader(const ArraySpec& laid_out, bool is_vector, const SharedNumbering& numbering)
      : array_(laid_out.as_given()), values_(array_.sample->values) {
    const auto bytes = std::ssize(values_) * array_.value_bytes();
    per_element_ = array_.extent.values;
    if (array_.sample->is_cut) {
      array_.given_strides.reset();
      array_.layout = Layout::interleaved;
      array_.lay_out(array_.places);
    } else if (array_.domain == Domain::mesh_node && !is_vector) {
      mesh_ = array_.has_own_numbering ? array_.numbering : numbering;
      if (!mesh_ || mesh_->element_size().points() != per_element_)
        fail(SEMTUNE_BAD_ARGUMENT, "the sample of {} needs a numbering of its elements",
             array_.name);
      array_.extent = Extent::fixed(mesh_->nodes());
    }
    elements_ = array_.extent.is_fixed() ? 1 : array_.elements_within(bytes);
    const std::int64_t needed = array_.bytes_for(std::max<std::int64_t>(1, elements_));
    if (array_.given_strides ? bytes < needed : bytes != needed) {
      fail(SEMTUNE_BAD_ARGUMENT,
           "the sample of {} has {} values, which does not fit its layout: {} would", array_.name,
           values_.size(), needed / array_.value_bytes());
    }
    if (mesh_) elements_ = mesh_->elements();
    if (elements_ == 0) fail(SEMTUNE_BAD_ARGUMENT, "the sample of {} has no element", array_.name);
  }

  [[nodiscard]] std::int64_t elements() const { return elements_; }
  [[nodiscard]] std::int64_t values_per_element() const {
    return per_element_ * array_.components();
  }

  void append_element(std::int64_t element, std::vector<double>& cut) const {
    for (std::int64_t q = element * per_element_; q < (element + 1) * per_element_; ++q) {
      for (int c = 0; c < array_.components(); ++c)
        cut.push_back(values_[array_.position(mesh_ ? mesh_->node_of_point()[q] : q, c,
                                              array_.places_for(elements_))]);
    }
  }

 private:
  ArraySpec array_;
  const std::vector<double>& values_;
  SharedNumbering mesh_;
  std::int64_t per_element_;
  std::int64_t elements_;
};

}  // namespace

void cut_samples(Declaration& op, const Signature& signature, const SharedNumbering& numbering) {
  // A request file has room for this many.
  constexpr std::int64_t most_values = 1 << 17;
  std::vector<std::pair<ArraySpec*, SampleReader>> readers;
  std::int64_t elements = INT64_MAX;
  std::int64_t per_element = 0;
  const ArraySpec* laid_out = signature.arrays.data();
  op.for_each_array([&](ArraySpec& array) {
    if (laid_out->role == Role::workspace) ++laid_out;
    const ArraySpec& spec = *laid_out++;
    if (!array.sample) return;
    const SampleReader reader(spec, op.is_vector, numbering);
    if (array.domain == Domain::call) return;
    readers.emplace_back(&array, reader);
    elements = std::min(elements, reader.elements());
    per_element += reader.values_per_element();
  });
  if (readers.empty()) return;
  const std::int64_t kept =
      std::clamp<std::int64_t>(most_values / per_element, 1, std::min<std::int64_t>(elements, 512));
  for (const auto& [array, reader] : readers) {
    Sample cut{.is_cut = true};
    for (std::int64_t n = 0; n < kept; ++n) reader.append_element(n * elements / kept, cut.values);
    array->sample = std::make_shared<const Sample>(std::move(cut));
  }
}

}  // namespace semtune::core
