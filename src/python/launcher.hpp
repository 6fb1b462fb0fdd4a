// Turns lists of Python arrays into a call of semtune_apply, which itself cannot see their sizes.
#pragma once

#include <array>
#include <optional>

#include "python/arrays.hpp"

namespace semtune::python {

constexpr std::size_t max_arrays = 32;

// Holds a plan with arguments that have been checked.
class Call {
 public:
  Call(Plan plan, std::size_t outputs)
      : plan_(std::move(plan)), outputs_(static_cast<int>(outputs)) {}

  // Other Python threads run meanwhile.
  void launch(std::uintptr_t stream) const;

 private:
  friend class Launcher;

  // Holds an array, or a number that the kernel takes from the host.
  struct Argument {
    Borrowed array;
    std::optional<double> number;
  };

  [[nodiscard]] std::int64_t size_of(std::size_t n) const { return arguments_[n].array.size; }
  void check_list_of_elements() const;

  Plan plan_;
  int outputs_;
  std::vector<Argument> arguments_;
  std::int64_t elements_ = 0;
  std::optional<std::int64_t> listed_below_;  // it is set if the host can read a list of elements
};

// Knows what arrays a plan takes.
class Launcher {
 public:
  Launcher(Plan plan, std::vector<Slot> slots, Place place,
           std::optional<std::int64_t> mesh_elements);

  // Without `elements`, the arrays give the count, and must have exactly its sizes.
  [[nodiscard]] Call bind(nb::handle outputs, nb::handle inputs,
                          std::optional<std::int64_t> elements) const;

 private:
  // Says how many elements the arrays must hold, and what decides that.
  struct Count {
    std::int64_t elements;
    std::string_view source;
    bool is_prefix = false;  // the arrays may hold more
  };

  [[nodiscard]] Count count_of(const Call& call, std::optional<std::int64_t> elements) const;
  void take(nb::handle arrays, bool are_outputs, Call& call) const;
  void check_sizes(Call& call, std::optional<std::int64_t> elements) const;

  Plan plan_;
  std::vector<Slot> slots_;
  mutable std::vector<Borrower> borrowers_;  // one for each slot
  Place place_;
  std::optional<std::int64_t> mesh_elements_;
  std::size_t outputs_;
  bool has_list_;  // of elements, as the last input
};

}  // namespace semtune::python
