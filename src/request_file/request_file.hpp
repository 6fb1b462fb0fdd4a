// Requests as files, which request_schema/ describes. A program records them, or a person writes
// them, and the offline job reads them.
#pragma once

#include "tuner/options.hpp"
#include "tuner/request.hpp"

namespace semtune::core {

constexpr int request_format = 1;
// The longest source fits, even if every character of it is escaped.
constexpr std::size_t max_request_bytes = std::size_t{8} << 20U;
constexpr std::size_t max_request_files = 10000;

// Holds the arguments of one call of tune_or_load.
struct RequestFile {
  int lx = 0;
  Options options;
};

// Throws, naming the field, unless the text is a request for a problem that can exist.
RequestFile parse_request(std::string_view text, const std::filesystem::path& folder);

// Reads one file, or every .json file of a folder in the order of their names. Throws, naming the
// file, at the first that is bad.
std::vector<RequestFile> read_requests(const std::filesystem::path& file_or_folder);

// Does nothing unless the option `record` is set. Many processes may share the folder. A failure is
// only a warning, since the program can go on.
void record_request(const Request& request, const Log& log);

}  // namespace semtune::core
