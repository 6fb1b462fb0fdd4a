// What a search has found so far, kept beside the entry that it will make, so that it can go on
// after an interrupt. Each line is a candidate as an entry has it, or the strategy that is about to
// run.
#pragma once

#include <optional>
#include <set>

#include "cache/entry.hpp"
#include "support/file.hpp"

namespace semtune::core {

// Reads and extends one such file. Nothing here throws, since a search can do without it.
class SearchLog {
 public:
  // With an empty `cache` it keeps nothing. Nor does it while another process has the file.
  SearchLog(const std::filesystem::path& cache, const Key& key, const std::string& subject);

  [[nodiscard]] const std::vector<CandidateResult>& earlier_results() const { return results_; }
  // Once may be chance, but a kernel during which two processes have ended is at fault.
  [[nodiscard]] bool has_ended_two_runs(const std::string& strategy) const {
    return unfinished_.count(strategy) > 1;
  }

  void note_start(const std::string& strategy);
  // The strategy has not ended the process, though the search ends before it has a result.
  void note_interrupt(const std::string& strategy);
  void note_result(const CandidateResult& result);

  static void remove(const std::filesystem::path& cache, const Key& key,
                     const std::string& subject);

 private:
  void append(const std::string& line);

  std::optional<File> file_;
  std::vector<CandidateResult> results_;
  std::multiset<std::string> unfinished_;
};

}  // namespace semtune::core
