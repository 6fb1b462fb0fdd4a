#include "support/host.hpp"

#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "support/text.hpp"

namespace semtune::core {
namespace {

// The value of the first line of that name in a file of /proc, or an empty string.
std::string proc_value(const std::filesystem::path& file, std::string_view name) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(name)) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return {};
}

}  // namespace

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string cpu_model(const std::filesystem::path& cpuinfo) {
  std::string name = proc_value(cpuinfo, "model name");
  if (!name.empty()) return name;
  const std::string part = proc_value(cpuinfo, "CPU part");
  if (part.empty()) return {};
  return fmt::format("Arm implementer {} part {}", proc_value(cpuinfo, "CPU implementer"), part);
}

std::size_t available_host_bytes() {
  const std::string available = proc_value("/proc/meminfo", "MemAvailable");
  const auto kib = parse_integer(available.substr(0, available.find(' ')));
  return kib ? *kib * 1024 : sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

}  // namespace semtune::core
