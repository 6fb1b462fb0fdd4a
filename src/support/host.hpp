// What the system says about this host.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace semtune::core {

std::string host_name();

// The processor's name on x86-64. Arm's have none there, and go by their maker's and part's
// numbers.
std::string cpu_model(const std::filesystem::path& cpuinfo = "/proc/cpuinfo");

// The memory that can be had without swapping.
std::size_t available_host_bytes();

}  // namespace semtune::core
