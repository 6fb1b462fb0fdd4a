#include "cli/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <tuple>

#include "cache/files.hpp"
#include "support/error.hpp"
#include "support/file.hpp"

namespace semtune::cli {
namespace {

using namespace core;
namespace fs = std::filesystem;

void replace_file(const fs::path& path, std::string_view bytes) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  // A rename does not look at the permissions of the file that it replaces.
  if (exists && access(path.c_str(), W_OK) != 0) fail_with_errno("write " + path.string());
  write_whole(path, bytes, exists ? 0600 : 0664, [&](const File& file) {
    if (!exists) return;
    // Some file systems have neither owners nor permissions.
    std::ignore = fchown(file.descriptor(), static_cast<uid_t>(-1), old.st_gid);
    fchmod(file.descriptor(), old.st_mode & ACCESSPERMS);
  });
}

}  // namespace

std::optional<fs::path> plain_file_at(const fs::path& path) {
  constexpr int most_links = 40;
  std::error_code absent;
  fs::path file = fs::absolute(path);
  for (int links = 0; links < most_links && fs::is_symlink(file, absent); ++links) {
    const fs::path folder = fs::canonical(file.parent_path());
    // A link there stands for a descriptor, whose holder would keep the file that was replaced.
    if (folder.string().starts_with("/proc/")) return std::nullopt;
    file = folder / fs::read_symlink(file);
  }
  const fs::file_status status = fs::symlink_status(file, absent);
  return !fs::exists(status) || fs::is_regular_file(status) ? std::optional(file) : std::nullopt;
}

void write_output(const fs::path& path, std::string_view bytes) {
  // A limit on the size of files then gives an error, and leaves no temporary file.
  std::signal(SIGXFSZ, SIG_IGN);
  make_folders(fs::absolute(path).parent_path());
  if (const std::optional<fs::path> file = plain_file_at(path)) return replace_file(*file, bytes);
  write_through(path, bytes);
}

}  // namespace semtune::cli
