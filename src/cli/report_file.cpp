#include "cli/report_file.hpp"

#include <spdlog/fmt/fmt.h>

#include "cli/output.hpp"

namespace semtune::cli {
namespace {

namespace fs = std::filesystem;

bool has_contents(const fs::path& file) {
  std::error_code absent;
  return fs::exists(file, absent) && !fs::is_empty(file, absent);
}

}  // namespace

ReportFile::ReportFile(fs::path path) : path_(std::move(path)) {
  // A folder is no stream, and the first attempt to save reports it.
  if (std::error_code absent; !plain_file_at(path_) && !fs::is_directory(path_, absent)) return;
  draft_ = path_;
  for (int number = 2; plain_file_at(draft_) && has_contents(draft_); ++number) {
    draft_.replace_filename(
        fmt::format("{}-{}{}", path_.stem().string(), number, path_.extension().string()));
  }
}

void ReportFile::save(std::string_view text) const {
  if (!draft_.empty()) write_output(draft_, text);
}

std::string ReportFile::finish(std::string_view text, bool passed, bool had_device) const {
  const bool has_older = !draft_.empty() && draft_ != path_;
  if (has_older && !passed) {
    if (had_device)
      return fmt::format("The report is {}. {} is as it was.", draft_.string(), path_.string());
    fs::remove(draft_);
    return fmt::format("It had no device to run on, and {} is as it was.", path_.string());
  }
  write_output(path_, text);
  if (has_older) fs::remove(draft_);
  return fmt::format("The report is {}.{}", path_.string(),
                     had_device ? "" : " It has found no GPU.");
}

}  // namespace semtune::cli
