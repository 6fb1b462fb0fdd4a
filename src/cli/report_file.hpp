#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace semtune::cli {

// Keeps the file of a first run. Only a run that passes replaces a file that is there already, so
// until then this writes to a free name beside it.
class ReportFile {
 public:
  explicit ReportFile(std::filesystem::path path);

  // Stores what is known so far, for a run that never ends.
  void save(std::string_view text) const;

  // Returns a sentence that says where the report is.
  [[nodiscard]] std::string finish(std::string_view text, bool passed, bool had_device) const;

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;  // empty for a stream, which gets only the final text
};

}  // namespace semtune::cli
