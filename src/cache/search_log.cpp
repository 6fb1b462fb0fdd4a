#include "cache/search_log.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "cache/entry_json.hpp"
#include "cache/files.hpp"

namespace semtune::core {
namespace {

std::filesystem::path search_log_path(const std::filesystem::path& cache, const Key& key,
                                      const std::string& subject) {
  return cache / format_folder() / folder_name(key.arch, key.wave_size) /
         (hash_of(key_hash(key) + subject) + ".search");
}

}  // namespace

SearchLog::SearchLog(const std::filesystem::path& cache, const Key& key,
                     const std::string& subject) {
  if (cache.empty()) return;
  std::string text;
  bool is_in_use = false;
  try {
    const std::filesystem::path path = search_log_path(cache, key, subject);
    make_folders(path.parent_path());
    file_.emplace(open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0664),
                  path);
    is_in_use = flock(file_->descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    text = file_->read(4 * max_entry_bytes);
  } catch (const std::exception&) {
    file_.reset();
  }
  for (const std::string& line : split(text, '\n')) {
    try {
      const Json json = parse_json(line);
      if (json.contains("starts")) {
        unfinished_.insert(json["starts"].get<std::string>());
        continue;
      }
      unfinished_.erase(json.at("strategy").get<std::string>());
      if (json.contains("step")) results_.push_back(candidate_of_json(json));
    } catch (const std::exception&) {
      continue;  // A line that was cut short costs one evaluation.
    }
  }
  // The process that has it is alive, whatever it has started.
  if (is_in_use) {
    file_.reset();
    unfinished_.clear();
  }
}

// The line's end comes first, so that a line which was cut short does not spoil the next.
void SearchLog::append(const std::string& line) try {
  if (file_) file_->write("\n" + line);
} catch (const Error&) {
  file_.reset();
}

void SearchLog::note_start(const std::string& strategy) {
  append(json_text({{"starts", strategy}}));
}

void SearchLog::note_interrupt(const std::string& strategy) {
  append(json_text({{"strategy", strategy}}));
}

void SearchLog::note_result(const CandidateResult& result) {
  append(json_text(candidate_json(result)));
}

void SearchLog::remove(const std::filesystem::path& cache, const Key& key,
                       const std::string& subject) {
  if (std::error_code ignored; !cache.empty())
    std::filesystem::remove(search_log_path(cache, key, subject), ignored);
}

}  // namespace semtune::core
