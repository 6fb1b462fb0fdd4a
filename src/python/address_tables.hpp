// Puts the addresses of a list of vectors where a kernel can read them.
#pragma once

#include <map>
#include <semtune/semtune.hpp>

namespace semtune::python {

// A table is written once and then shared, since a kernel or a graph may read it at any later time.
// The GIL guards these.
class AddressTables {
 public:
  using Addresses = std::vector<const void*>;
  using Table = std::shared_ptr<const Array<const void*>>;

  explicit AddressTables(Plan plan) : plan_(std::move(plan)) {}

  // A new table is copied to the device, which waits for the default stream. One for any other
  // stream may be captured into a graph, and so stays for as long as the plan.
  Table table_for(const Addresses& addresses, bool on_default_stream);

 private:
  struct Entry {
    Table table;
    bool must_stay = false;
  };

  [[nodiscard]] Table copied(const Addresses& addresses) const;
  void drop_unused();

  Plan plan_;
  std::map<Addresses, Entry> entries_;
  int added_ = 0;  // since the last were dropped
};

}  // namespace semtune::python
