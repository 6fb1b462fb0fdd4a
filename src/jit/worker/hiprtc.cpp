#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include "jit/code_object.hpp"
#include "jit/worker/comgr.hpp"
#include "jit/worker/rtc.hpp"
#include "jit/worker/toolchains.hpp"
#include "runtime/vendor_libraries.hpp"

namespace semtune::core {
namespace {

// Lists hipRTC's calls.
struct HiprtcCalls {
  using Program = hiprtcProgram;
  static constexpr hiprtcResult success = HIPRTC_SUCCESS;

  SharedLibrary library;
  SEMTUNE_BIND(create, hiprtcCreateProgram);
  SEMTUNE_BIND(compile, hiprtcCompileProgram);
  SEMTUNE_BIND(log_size, hiprtcGetProgramLogSize);
  SEMTUNE_BIND(log, hiprtcGetProgramLog);
  SEMTUNE_BIND(code_size, hiprtcGetCodeSize);
  SEMTUNE_BIND(code, hiprtcGetCode);
  SEMTUNE_BIND(error_name, hiprtcGetErrorString);
};

// hiprtcVersion says 9.0 on every release, but the file's full name has the release in it.
std::string release_of(const SharedLibrary& library) {
  return fmt::format("hipRTC ({})", std::filesystem::canonical(library.path()).filename().string());
}

}  // namespace

WorkerReply serve_hiprtc(const WorkerRequest& request, const Target& target) {
  const HiprtcCalls rtc{find_hiprtc(request.runtime_library)};
  if (request.task == WorkerTask::disassemble) {
    return {.payload = disassemble(rtc.library, target.arch, machine_code_of(request.payload))};
  }
  const Words options{"--offload-arch=" + target.arch, "-std=c++17", "-O3",
                      contraction_option(request)};
  if (request.task == WorkerTask::identify) {
    // hipRTC itself crashes on a processor that it does not know.
    if (!comgr_knows(rtc.library, target.arch)) {
      fail(SEMTUNE_BAD_ARGUMENT, "unknown target '{}': {} does not know it", target.arch,
           release_of(rtc.library));
    }
    return identity(release_of(rtc.library), options);
  }

  const Compiled compiled = compile_with(rtc, request.payload, options);
  Words entries(entries_in(request.payload).size());
  for (std::size_t n = 0; n < entries.size(); ++n)
    entries[n] = symbol_behind(compiled.code, fmt::format("semtune_entry_{}", n));
  const KernelMetadata metadata =
      metadata_of(compiled.code, entries.empty() ? "" : entries.front());
  if (metadata.wave_size != target.wave_size) {
    fail(SEMTUNE_COMPILE_FAILED, "the code for {} has waves of {} lanes, not {}", target.arch,
         metadata.wave_size, target.wave_size);
  }
  return {.payload = compiled.code, .resources = metadata.resources, .entries = entries};
}

}  // namespace semtune::core
