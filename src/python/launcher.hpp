// Turns lists of Python arrays into a launch.
#pragma once

#include <optional>

#include "python/address_tables.hpp"
#include "python/arrays.hpp"

namespace semtune::python {

// Without one, a launch follows the arrays' library. So it does with no_ordering.
using Stream = std::optional<std::intptr_t>;

void synchronize(const Plan& plan, const Place& place, Stream stream);

// Holds arguments that have been checked. Whoever keeps it must keep them alive: the garbage
// collector could not see a reference from here.
class Call {
  friend class Launcher;

  // Holds an array, or a number or a struct that the kernel takes from the host.
  struct Argument {
    nb::handle given;
    const Slot* slot = nullptr;
    Library* library = nullptr;
    Borrowed array;
    std::optional<std::string> on_host;  // its bytes
    bool is_list = false;                // of vectors, which follow the last input
  };

  std::vector<Argument> arguments_;
  std::int64_t elements_ = 0;
};

// Knows what arrays a plan takes.
class Launcher {
 public:
  // The slots leave the workspace out. `shapes` is a Shapes of the module _shapes.
  Launcher(Plan plan, std::vector<Slot> slots, Place place,
           std::optional<std::int64_t> mesh_elements, bool has_workspace, nb::object shapes);

  // Without `elements`, the arrays give the count, and must have exactly its sizes. Other Python
  // threads run during the launch.
  void apply(nb::handle outputs, nb::handle inputs, std::optional<std::int64_t> elements,
             Stream stream);

  // Makes the same checks. It gives nothing if a change to some argument could not be seen later.
  std::optional<Call> bind(nb::handle outputs, nb::handle inputs,
                           std::optional<std::int64_t> elements);

  bool launch_if_unchanged(const Call& call, Stream stream);

  void synchronize(Stream stream) const { python::synchronize(plan_, place_, stream); }

 private:
  // Says how many elements the arrays must hold, and what decides that.
  struct Count {
    std::int64_t elements;
    std::string_view source;
    bool is_prefix = false;  // the arrays may hold more
  };

  // `kept` gets the tuples that keep the arguments alive.
  Call check(nb::handle outputs, nb::handle inputs, std::optional<std::int64_t> elements,
             Stream stream, std::vector<nb::tuple>& kept);
  [[nodiscard]] nb::tuple take(nb::handle arrays, bool are_outputs, Call& call) const;
  [[nodiscard]] nb::tuple take_vectors(nb::handle vectors, Call& call) const;
  void borrow_arrays(Call& call, Stream stream) const;
  [[nodiscard]] int listed_vectors(const Call& call) const;
  [[nodiscard]] Count count_of(const Call& call, std::optional<std::int64_t> elements) const;
  void check_sizes(Call& call, std::optional<std::int64_t> elements) const;
  void check_shapes(const Call& call);
  [[nodiscard]] AddressTables::Addresses addresses_of_vectors(const Call& call) const;
  [[nodiscard]] std::intptr_t stream_for(const Call& call, Stream stream) const;
  void launch(const Call& call, std::intptr_t stream);

  Plan plan_;
  std::vector<Slot> slots_;
  std::vector<Slot> vector_slots_;  // one for each place in a list of vectors
  Place place_;
  std::optional<std::int64_t> mesh_elements_;
  nb::object shapes_;
  std::vector<std::vector<std::int64_t>> passed_shapes_;  // those of the last call
  AddressTables tables_;
  std::size_t outputs_;
  bool has_workspace_;
  bool has_list_;  // of elements, as the last input
};

}  // namespace semtune::python
