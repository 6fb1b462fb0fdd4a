#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cache/store.hpp"
#include "jit/compiler.hpp"
#include "space/candidates.hpp"

namespace semtune::core {

struct Built {
  Candidate candidate;
  Binary binary;
  std::string failure;  // the compiler's message, if there is no binary
  bool kept = false;    // in a cache
  bool late = false;    // it was not started

  [[nodiscard]] bool ok() const { return failure.empty(); }
};

// Gets candidates their binaries: from the cache, or else from the compiler.
class Builder {
 public:
  Builder(DeviceInfo device, Store store, Log log)
      : device_(std::move(device)), store_(std::move(store)), log_(std::move(log)) {}

  // A candidate that does not compile does not stop the others. Past the deadline, only the first
  // `essential` ones are started.
  std::vector<Built> build(const std::vector<Candidate>& candidates,
                           const Deadline& deadline = Deadline(), std::size_t essential = 0);

  // Started when first needed: a hit needs none.
  const Compiler& compiler();
  [[nodiscard]] int compiled() const { return compiled_; }

 private:
  DeviceInfo device_;
  Store store_;
  Log log_;
  std::optional<Compiler> compiler_;
  int compiled_ = 0;
};

std::vector<Candidate> make_candidates(const Problem& problem, const Target& target,
                                       const std::vector<Strategy>& strategies);

// Throws SEMTUNE_COMPILE_FAILED with the compiler's message if it has no binary.
void require_binary(const Problem& problem, const Built& built);

}  // namespace semtune::core
