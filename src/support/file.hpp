#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace semtune::core {

// Owns an open file. Every failure is an Error that names it.
class File {
 public:
  // Takes the result of open(2) over, and throws if that failed.
  File(int descriptor, std::string name);
  File(File&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  File& operator=(File&&) = delete;
  ~File();

  static File in_memory(std::string_view contents = {});

  void write(std::string_view bytes) const;
  void sync() const;
  // Reads from the start. Refuses all but a plain file of at most `limit` bytes.
  [[nodiscard]] std::string read(std::size_t limit) const;

  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
  std::string name_;
};

File open_to_read(const std::filesystem::path& path);

// Reads a file that a person has saved. UTF-16 with a byte-order mark, as Windows' tools write it,
// becomes UTF-8.
std::string read_text(const std::filesystem::path& path, std::size_t limit);

// Writes to what the path leads to, as a shell's `>` does, so a link or a pipe stays what it is.
void write_through(const std::filesystem::path& path, std::string_view bytes);

// Makes a folder that only this user can enter, and removes it with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace semtune::core
