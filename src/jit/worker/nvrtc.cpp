#include <nvrtc.h>

#include <algorithm>

#include "jit/worker/rtc.hpp"
#include "jit/worker/toolchains.hpp"
#include "runtime/vendor_libraries.hpp"

namespace semtune::core {
namespace {

// Lists NVRTC's calls.
struct NvrtcCalls {
  using Program = nvrtcProgram;
  static constexpr nvrtcResult success = NVRTC_SUCCESS;

  SharedLibrary library;
  SEMTUNE_BIND(create, nvrtcCreateProgram);
  SEMTUNE_BIND(compile, nvrtcCompileProgram);
  SEMTUNE_BIND(log_size, nvrtcGetProgramLogSize);
  SEMTUNE_BIND(log, nvrtcGetProgramLog);
  SEMTUNE_BIND(code_size, nvrtcGetCUBINSize);
  SEMTUNE_BIND(code, nvrtcGetCUBIN);
  SEMTUNE_BIND(error_name, nvrtcGetErrorString);
  SEMTUNE_BIND(add_name, nvrtcAddNameExpression);
  SEMTUNE_BIND(linkers_name, nvrtcGetLoweredName);
  SEMTUNE_BIND(version, nvrtcVersion);
  SEMTUNE_BIND(arch_count, nvrtcGetNumSupportedArchs);
  SEMTUNE_BIND(archs, nvrtcGetSupportedArchs);
};

std::vector<std::string> known_targets(const NvrtcCalls& rtc) {
  int count = 0;
  rtc.arch_count(&count);
  std::vector<int> numbers(count);
  rtc.archs(numbers.data());
  std::vector<std::string> known;
  known.reserve(numbers.size());
  for (const int number : numbers) known.push_back(fmt::format("sm_{}", number));
  return known;
}

void check_target(const NvrtcCalls& rtc, const Target& target, const std::string& name) {
  const std::vector<std::string> known = known_targets(rtc);
  if (std::ranges::find(known, target.arch) == known.end()) {
    fail(SEMTUNE_BAD_ARGUMENT, "unknown target '{}': {} knows {}", target.arch, name, join(known));
  }
}

// NVRTC asks the loader for this library by its bare name, which finds one that is loaded already,
// but not one that merely lies beside NVRTC.
void load_builtins(const SharedLibrary& nvrtc, int major, int minor) {
  const std::string name = fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
  SharedLibrary::find({nvrtc.path().replace_filename(name),
                       std::filesystem::canonical(nvrtc.path()).replace_filename(name)});
}

// From ptxas's report on the kernel: "56 bytes stack frame", "Used 80 registers".
int figure_before(const Compiled& compiled, std::string_view unit) {
  const std::string_view log = compiled.log;
  const std::string kernel =
      compiled.entries.empty() ? "semtune_" : compiled.entries.front() + "\n";
  const auto end = log.find(unit, log.find("Function properties for " + kernel));
  if (end == std::string_view::npos) return 0;
  const auto begin = log.rfind(' ', end - 1);
  return static_cast<int>(parse_integer(log.substr(begin, end - begin)).value_or(0));
}

}  // namespace

WorkerReply serve_nvrtc(const WorkerRequest& request, const Target& target) {
  // A distribution's toolkit is often older than the GPU.
  const auto knows_target = [&](const SharedLibrary& library) {
    return std::ranges::count(known_targets({library}), target.arch) > 0;
  };
  const NvrtcCalls rtc{find_nvrtc(request.runtime_version, request.caller, knows_target)};
  int major = 0;
  int minor = 0;
  rtc.version(&major, &minor);
  const std::string name = fmt::format("NVRTC {}.{}", major, minor);
  check_target(rtc, target, name);
  if (request.task == WorkerTask::disassemble)
    fail(SEMTUNE_COMPILE_FAILED, "NVRTC has no disassembler");

  // The options that promise a faster compile are left out: -minimal gains nothing here, and -Ofc
  // changes the kernels.
  std::vector<std::string> options{
      "-arch=" + target.arch, "--std=c++17",
      allows_contraction(request.payload) ? "--fmad=true" : "--fmad=false", "-default-device",
      "--ptxas-options=-v"};
  // Its own cache starts the driver in every worker, and a hit has no report.
  if (std::pair(major, minor) >= std::pair(12, 9)) options.emplace_back("-no-cache");
  if (request.task == WorkerTask::identify) return identity(name, options);
  load_builtins(rtc.library, major, minor);
  const Compiled compiled =
      compile_with(rtc, request.payload, options, entries_in(request.payload));
  return {.payload = compiled.code,
          .resources = {.registers = figure_before(compiled, " registers"),
                        .scratch_bytes = figure_before(compiled, " bytes stack frame")},
          .entries = compiled.entries};
}

}  // namespace semtune::core
