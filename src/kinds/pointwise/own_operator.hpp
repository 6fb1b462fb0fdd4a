#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "kinds/pointwise/declaration.hpp"

namespace semtune::core {

constexpr std::size_t max_source_bytes = std::size_t{1} << 20U;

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
  void set_range(std::string_view input, Range range);
  void set_tolerance(double relative);
  void set_reference(Reference reference) { op_.reference = std::move(reference); }

  [[nodiscard]] std::shared_ptr<const Declaration> finished() const;

 private:
  // Returns the name without the spaces around it.
  [[nodiscard]] std::string check_new_array(std::string_view name, bool is_reduced) const;

  Declaration op_;
};

}  // namespace semtune::core
