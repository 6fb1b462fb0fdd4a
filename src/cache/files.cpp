#include "cache/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>

#include "support/error.hpp"
#include "support/file.hpp"

namespace semtune::core {

namespace fs = std::filesystem;

void make_folders(const fs::path& folder) {
  fs::path made;
  if (access(folder.c_str(), F_OK) == 0) return;
  for (const fs::path& part : folder) {
    made /= part;
    if (access(made.c_str(), F_OK) != 0 && mkdir(made.c_str(), 0775) != 0 && errno != EEXIST) {
      fail_with_errno("create " + made.string());
    }
  }
}

std::vector<fs::path> children(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    paths.push_back(at->path());
  }
  std::ranges::sort(paths);
  return paths;
}

fs::path temporary_beside(const fs::path& file) {
  // The name is random, since hosts that share the folder share process numbers too.
  std::random_device random;
  return file.parent_path() / fmt::format(".{:08x}{:08x}.tmp", random(), random());
}

void write_whole(const fs::path& path, std::string_view bytes, mode_t mode,
                 const std::function<void(const File&)>& prepare) {
  make_folders(path.parent_path());
  const fs::path temporary = temporary_beside(path);
  const File file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), path);
  try {
    if (prepare) prepare(file);
    file.write(bytes);
    file.sync();
    if (std::rename(temporary.c_str(), path.c_str()) != 0)
      fail_with_errno("write " + path.string());
  } catch (const Error&) {
    unlink(temporary.c_str());
    throw;
  }
}

std::optional<std::string> read_if_present(const fs::path& path, std::size_t limit) {
  // Without O_NONBLOCK, a named pipe in the file's place would block for good.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0 && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  return File(descriptor, path).read(limit);
}

void check_not_world_writable(const fs::path& root, const fs::path& relative) {
  const auto check = [](const fs::path& path) {
    if ((fs::status(path).permissions() & fs::perms::others_write) != fs::perms::none) {
      fail(SEMTUNE_BAD_ARGUMENT, "anyone may write to {}, so no code is loaded from it (chmod o-w)",
           path.string());
    }
  };
  fs::path path = root;
  check(path);
  for (const fs::path& part : relative) check(path /= part);
}

}  // namespace semtune::core
