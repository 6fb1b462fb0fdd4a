// One stored decision. cache_schema/ describes its file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cache/key.hpp"
#include "model/kernel.hpp"

namespace semtune::core {

// Entries of every format up to this are read, but only those of this format are served.
constexpr int current_format = 2;
constexpr std::size_t max_entry_bytes = std::size_t{4} << 20U;

enum class Outcome : std::uint8_t { winner, tie, slower, spills, wrong, failed, duplicate };
inline Words words(Outcome /*type*/) {
  return {"winner", "tie", "slower", "spills", "wrong", "failed", "duplicate"};
}

// These start the reason for a kernel that has cost its process the device.
constexpr std::string_view faulted_reason = "it faulted the device";
constexpr std::string_view hung_reason = "it hung";

// Records when a search that learns came to a candidate.
struct SearchStep {
  int evaluation = 0;  // from 1
  double seconds = 0;
  bool compiled = false;
};

// Records what became of one candidate.
struct CandidateResult {
  std::string strategy;
  Outcome outcome = Outcome::failed;
  std::string reason;
  int registers = 0;
  int scratch_bytes = 0;
  int shared_bytes = 0;
  int samples = 0;  // 0 if it was not timed
  double time_us = 0;
  double spread = 0;
  std::optional<SearchStep> step;
};

// Records how far a search that learns has gone.
struct SearchRecord {
  std::string subject;  // times are comparable only for the same one
  int evaluations = 0;
  double seconds = 0;
  bool is_complete = false;  // a larger budget would try nothing more
};

// Records how the winner was timed.
struct Timing {
  Effort effort = Effort::normal;
  std::int64_t elements = 0;
  std::int64_t bytes = 0;  // that one launch must move
  double time_us = 0;
  double ceiling_us = 0;  // 0 if it could not be measured
  double noise = 0;
  double spent_ms = 0;
};

// Records one decision.
struct Entry {
  int format = current_format;
  Key key;
  std::string strategy;
  std::string binary;
  // The hash of the code that passed verification. Two compiles of one source can differ, so the
  // binary's name does not prove that. It is empty if no code is known to have passed.
  std::string code_hash;
  Schedule schedule;
  std::optional<Timing> timing;  // a pinned or default strategy has none
  std::vector<CandidateResult> candidates;
  std::string compiler;
  std::string written_by;
  // Circumstances cut the search or the verification short. A cache never keeps such an entry, but
  // an exported plan may have one.
  bool provisional = false;
  std::optional<SearchRecord> search;

  [[nodiscard]] std::optional<Effort> effort() const {
    return timing ? std::optional(timing->effort) : std::nullopt;
  }
};

// Says that a later release has written a file.
class NewerFormat : public Error {
 public:
  using Error::Error;
};

// The text has the current format, whatever the entry was read from.
std::string entry_text(const Entry& entry, int indent = 1);

// Checks every value. Throws NewerFormat for a format after `latest`, and Error for damage.
Entry parse_entry(std::string_view text, int latest = current_format);

std::string key_hash(const Key& key);

// "v2"
std::string format_folder(int format = current_format);

// Relative to a cache's folder. Without an effort, it is the entry of a strategy that was not
// timed.
std::string entry_path(const Key& key, std::optional<Effort> effort, int format = current_format);

// Whether entry_path could have given a file this name.
bool is_entry_name(const std::string& file_name);

}  // namespace semtune::core
