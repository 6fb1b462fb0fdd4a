#pragma once

#include <atomic>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "cache/store.hpp"
#include "jit/compiler.hpp"
#include "space/searcher.hpp"

namespace semtune::core {

constexpr const char* late_failure = "it was not compiled within time_limit";

// Holds a candidate's binary, or says why it has none.
struct BuildResult {
  Candidate candidate;
  Binary binary;
  std::string failure;          // the compiler's message, if there is no binary
  bool kept = false;            // in a cache
  bool late = false;            // it was not started, or was stopped
  bool fresh = false;           // it was compiled by this call, and not taken from a cache
  bool may_work_later = false;  // its failure came of the circumstances, for all that is known

  [[nodiscard]] bool ok() const { return failure.empty(); }
};

// Gets candidates their binaries: from the cache, or else from the compiler. A binary is stored as
// soon as it is built, so that a job which is cut short can go on. Being stored therefore does not
// mean that it is right: only an entry's code_hash says that.
class Builder {
 public:
  Builder(DeviceInfo device, Store store, Log log)
      : device_(std::move(device)), store_(std::move(store)), log_(std::move(log)) {}

  // A candidate that does not compile does not stop the others. Past the deadline, only the first
  // `essential` ones are started.
  std::vector<BuildResult> build(const std::vector<Candidate>& candidates,
                                 const Deadline& deadline = Deadline(), std::size_t essential = 0);

  // Neither looks in a cache nor writes to one.
  BuildResult compile_afresh(const Candidate& candidate);
  // Looks in the caches first, but writes to none.
  BuildResult find_or_compile_afresh(const Candidate& candidate);

  // Builds the candidate that it is given in another thread, and fills the rest in. A compile that
  // is still going at the deadline is stopped, and counts as late.
  std::future<void> start_building(BuildResult& built, const Deadline& deadline);

  // The compiler is started when it is first needed, since a hit needs none.
  const Compiler& compiler();
  bool has_compiler();
  [[nodiscard]] int compiled() const { return *compiled_; }

 private:
  [[nodiscard]] std::string name_of_binary(const Compiler& tool, const Candidate& candidate) const;
  // May be called from several threads, once the compiler is started.
  [[nodiscard]] BuildResult compile(const Compiler& tool, const Candidate& candidate,
                                    const Deadline& deadline = Deadline()) const;

  DeviceInfo device_;
  Store store_;
  Log log_;
  std::optional<Compiler> compiler_;
  std::unique_ptr<std::atomic<int>> compiled_ = std::make_unique<std::atomic<int>>(0);
};

std::vector<Candidate> make_candidates(const Space& space, const std::vector<Strategy>& strategies);

// Throws SEMTUNE_COMPILE_FAILED with the compiler's message if it has no binary.
void require_binary(const Problem& problem, const BuildResult& built);

}  // namespace semtune::core
