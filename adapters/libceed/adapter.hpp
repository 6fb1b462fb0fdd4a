// Holds what the operators of one Ceed share.
#pragma once

#include <optional>
#include <set>

#include "common/ledger.hpp"
#include "libceed/space.hpp"

namespace semtune::ceed {

// One thread at a time uses it, as with the Ceed itself.
class Adapter {
 public:
  // It lives until `close`, or else until the program ends, and then prints its list.
  static void open(Ceed ceed, Backend backend);
  static void close(Ceed ceed);
  static Adapter& of(Ceed ceed);

  explicit Adapter(Backend backend);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] CeedMemType memory() const { return memory_; }
  Spaces& spaces() { return spaces_; }

  // These two start at their first use, when libCEED has made its device current.
  const Device& device();
  adapter::Ledger& ledger();

  // The ledger's names have to outlive the operators.
  std::string_view lasting(const std::string& name) { return *names_.insert(name).first; }

  void* creates_restrictions = nullptr;  // libCEED's own function, where ours stands in its place
  bool leaves_next_restriction = false;  // to that function

 private:
  void report();

  Options options_;
  CeedMemType memory_;
  Spaces spaces_;
  std::set<std::string> names_;
  std::optional<Device> device_;
  std::optional<adapter::Ledger> ledger_;
};

}  // namespace semtune::ceed
