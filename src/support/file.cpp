#include "support/file.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "support/error.hpp"
#include "support/text.hpp"

namespace semtune::core {

File::File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {
  if (descriptor_ < 0) fail_with_errno("open " + name_);
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

File File::in_memory(std::string_view contents) {
  const File created(memfd_create("semtune", MFD_CLOEXEC), "a file in memory");
  // It stays clear of the numbers that a child's streams get, which may be free in this process.
  constexpr int first_number = 4;
  File file(fcntl(created.descriptor_, F_DUPFD_CLOEXEC, first_number), created.name_);
  file.write(contents);
  lseek(file.descriptor_, 0, SEEK_SET);
  return file;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
    if (written < 0) fail_with_errno("write " + name_);
    bytes.remove_prefix(written);
  }
}

void File::sync() const {
  // EINVAL is a pipe, or a file system that has nothing to sync.
  if (TEMP_FAILURE_RETRY(fsync(descriptor_)) != 0 && errno != EINVAL) {
    fail_with_errno("write " + name_);
  }
}

std::string File::read(std::size_t limit) const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail_with_errno("read " + name_);
  if (!S_ISREG(status.st_mode)) fail(SEMTUNE_RUNTIME_ERROR, "{} is not a plain file", name_);
  if (std::cmp_greater(status.st_size, limit)) {
    fail(SEMTUNE_RUNTIME_ERROR, "{} is larger than {} bytes", name_, limit);
  }
  std::string bytes(status.st_size, '\0');
  for (off_t done = 0; done < status.st_size;) {
    const ssize_t got =
        TEMP_FAILURE_RETRY(pread(descriptor_, &bytes[done], status.st_size - done, done));
    if (got < 0) fail_with_errno("read " + name_);
    if (got == 0) fail(SEMTUNE_RUNTIME_ERROR, "{} shrank while it was read", name_);
    done += got;
  }
  return bytes;
}

File open_to_read(const std::filesystem::path& path) {
  return {open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path};
}

std::string read_text(const std::filesystem::path& path, std::size_t limit) {
  std::string bytes = open_to_read(path).read(limit);
  if (!bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) return bytes;
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t from_left = bytes.size();
  std::size_t to_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) fail_with_errno("read UTF-16");
  iconv(converter, &from, &from_left, &to, &to_left);
  iconv_close(converter);
  if (from_left > 0) fail(SEMTUNE_BAD_ARGUMENT, "{} is not valid UTF-16", path.string());
  text.resize(text.size() - to_left);
  return text;
}

void write_through(const std::filesystem::path& path, std::string_view bytes) {
  const File file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0664), path);
  file.write(bytes);
  file.sync();
}

TemporaryFolder::TemporaryFolder() {
  // Batch systems often pass on a TMPDIR that exists only on the login node.
  for (const std::string& parent : {environment("TMPDIR"), std::string("/tmp")}) {
    std::string name = parent + "/semtune-XXXXXX";
    if (!parent.empty() && mkdtemp(name.data()) != nullptr) {
      path_ = std::filesystem::absolute(name);
      return;
    }
  }
  fail_with_errno("create a folder in TMPDIR or /tmp");
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace semtune::core
