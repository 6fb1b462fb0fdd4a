#include "jit/failure.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace semtune::core {
namespace {

constexpr auto words_of_circumstances = std::to_array<std::string_view>(
    {// Memory ran out.
     "cannot allocate memory", "out of memory", "out_of_memory", "outofmemory", "memory exhausted",
     "bad_alloc", "failed to map segment",
     // The file system failed.
     "no space left", "quota exceeded", "file too large", "file size limit", "input/output error",
     "stale file handle", "read-only file system", "too many open files", "cannot create",
     // No process could be started.
     "resource temporarily unavailable", "cannot fork", "cannot run", "cannot execute",
     "no usable c++ compiler", "status 126", "status 127",
     // A signal came from outside.
     "killed", "(terminated)", "terminated signal", ": terminated", "interrupt", "hangup",
     "user defined signal", "cpu time limit"});

constexpr auto words_of_crashes = std::to_array<std::string_view>(
    {"by signal", "with signal", "due to signal", "signal terminated", "internal compiler error",
     "without an answer"});

}  // namespace

FailureCause cause_of_failure(std::string_view message) {
  const std::string text = keyword_of(message);
  const auto occurs = [&](std::string_view words) { return text.find(words) != std::string::npos; };
  if (std::ranges::any_of(words_of_circumstances, occurs)) return FailureCause::circumstances;
  return std::ranges::any_of(words_of_crashes, occurs) ? FailureCause::crash : FailureCause::kernel;
}

}  // namespace semtune::core
