#include "support/memory_limits.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>

#include "support/deadline.hpp"
#include "support/text.hpp"

namespace semtune::core {
namespace {

// The number that follows `label` at the start of a line.
std::optional<double> number_after(const std::string& label, const std::filesystem::path& file) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(label)) continue;
    const std::string_view rest = trim(std::string_view(line).substr(label.size()));
    return parse_integer(rest.substr(0, rest.find(' ')));
  }
  return std::nullopt;
}

double left_under_ulimit(int resource, const std::string& label,
                         const std::filesystem::path& root) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<double>(limit.rlim_cur) -
         1024 * number_after(label, root / "proc/self/status").value_or(0);
}

double stack_bytes() {
  pthread_attr_t defaults;
  std::size_t bytes = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  return static_cast<double>(bytes);
}

// Any group above the process's own may have the limit. Cached files do not count as used, since
// the system drops them when it has to.
double left_in_groups(std::filesystem::path folder, const std::filesystem::path& group,
                      const char* limit_file, const char* used_label) {
  const auto left_here = [&] {
    const std::optional<double> limit = number_after("", folder / limit_file);
    return limit ? *limit - number_after(used_label, folder / "memory.stat").value_or(0)
                 : unlimited;
  };
  double left = left_here();
  for (const std::filesystem::path& part : group.relative_path()) {
    folder /= part;
    left = std::min(left, left_here());
  }
  return left;
}

}  // namespace

double bytes_left_within_limits(int threads, const std::filesystem::path& root) {
  double left = std::min(left_under_ulimit(RLIMIT_AS, "VmSize:", root),
                         left_under_ulimit(RLIMIT_DATA, "VmData:", root));
  left -= threads * stack_bytes();
  const std::filesystem::path groups = root / "sys/fs/cgroup";
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string line; std::getline(lines, line);) {
    const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::")) {
      left = std::min(left, left_in_groups(groups, group, "memory.max", "anon "));
    } else if (line.find(":memory:") != std::string::npos) {
      left = std::min(
          left, left_in_groups(groups / "memory", group, "memory.limit_in_bytes", "total_rss "));
    }
  }
  return std::max(0.0, left);
}

}  // namespace semtune::core
