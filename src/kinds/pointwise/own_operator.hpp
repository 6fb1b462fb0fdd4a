#pragma once

#include <map>

#include <memory>
#include <string_view>
#include <utility>

#include "kinds/includes.hpp"
#include "kinds/numbering/numbering.hpp"
#include "kinds/pointwise/declaration.hpp"

namespace semtune::core {

// These give the numbers of semtune.h with which an array was declared.
int kind_of_input(const ArraySpec& input, bool is_vector);
int terms_of_output(const ArraySpec& output);

// Collects the declaration of a user's operator. A step that is refused throws and changes nothing.
// The numbers are those of semtune.h.
class OwnOperator {
 public:
  OwnOperator(std::string_view name, std::string_view source, int flags);

  void add_output(std::string_view name, int terms);
  void add_input(std::string_view name, int kind, int values);
  void add_constants(std::string_view name, std::string_view example);

  // These change the latest array of that name. Without a numbering, the array is only marked as
  // having its own, which serves the offline job.
  void set_components(std::string_view array, std::int64_t components);
  void set_layout(std::string_view array, std::string_view word);
  void set_strides(std::string_view array, Strides strides);
  void set_stored(std::string_view array, std::string_view type);
  void set_lx(std::string_view array, int lx);
  void set_numbering(std::string_view array, SharedNumbering numbering);
  void set_sample(std::string_view array, Sample sample);

  void set_range(std::string_view input, Range range);
  void set_tolerance(double relative);
  void set_reference(Reference reference) { op_.reference = std::move(reference); }

  [[nodiscard]] std::shared_ptr<const Declaration> finished() const;

 private:
  // Returns the name without the spaces around it.
  [[nodiscard]] std::string check_new_array(std::string_view name, bool is_reduced) const;

  ArraySpec& latest_named(std::string_view name);
  // These two throw, with `what` in the message, if the array is of another sort.
  ArraySpec& with_point_values(std::string_view name, std::string_view what);
  ArraySpec& with_nodes(std::string_view name, std::string_view what);

  Declaration op_;
  std::map<std::string, std::pair<bool, std::size_t>, std::less<>>
      latest_;  // is it an output, and which
};

}  // namespace semtune::core
