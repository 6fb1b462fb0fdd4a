#include "jit/compiler.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <filesystem>

#include "support/never_destroyed.hpp"
#include "support/process.hpp"

namespace semtune::core {
namespace {

namespace fs = std::filesystem;

// This is the library or program that has this code. It is found at load time, since the loader's
// name for it can be relative to a folder that the caller later leaves.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it can only run out of memory.
const fs::path& own_file = *never_destroyed<fs::path>([]() noexcept {
  Dl_info info{};
  void* module = nullptr;
  dladdr1(reinterpret_cast<void*>(&run_worker), &info, &module, RTLD_DL_LINKMAP);
  const char* name = static_cast<link_map*>(module)->l_name;
  std::error_code ignored;
  return fs::canonical(*name != '\0' ? name : "/proc/self/exe", ignored);
}());

fs::path find_worker() {
  const fs::path from_library = own_file.parent_path() / SEMTUNE_WORKER_FROM_LIB;
  const fs::path from_program = own_file.parent_path() / SEMTUNE_WORKER_FROM_BIN;
  for (const fs::path& path : {from_library, from_program}) {
    if (std::error_code ignored; fs::exists(path, ignored)) return path;
  }
  fail(SEMTUNE_COMPILE_FAILED, "the installation lacks {}",
       from_library.lexically_normal().string());
}

Variables worker_variables() {
  Variables variables{{"AMD_COMGR_CACHE", "0"}, {"CUDA_CACHE_DISABLE", "1"}, {"LC_ALL", "C"}};
  // A compiler makes a great many small allocations and then exits. It ends sooner if its heap
  // grows in large steps, on huge pages, and never shrinks.
  variables["GLIBC_TUNABLES"] =
      "glibc.malloc.tcache_count=4096:glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x2000000:"
      "glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.trim_threshold=0x40000000";
  // These would change the code, but not its key.
  for (const char* name :
       {"AMD_COMGR_DRIVER_OPTIONS_APPEND", "AMD_COMGR_USE_EMBEDDED_LIBCXX", "CCC_OVERRIDE_OPTIONS",
        "GPU_ENABLE_WAVE32_MODE", "GPU_ENABLE_WGP_MODE", "HIPRTC_COMPILE_OPTIONS_APPEND",
        "HIPRTC_LINK_OPTIONS_APPEND", "NVRTC_APPEND_FLAGS"}) {
    variables[name] = "";
  }
  // With these, an OpenMP runtime would pin every worker to the same core.
  for (const char* name : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"}) {
    variables[name] = "";
  }
  return variables;
}

}  // namespace

Compiler::Compiler(const DeviceInfo& device)
    : request_{.arch = device.target.arch,
               .runtime_library = device.runtime_library,
               .runtime_version = device.runtime_version},
      name_(ask(WorkerTask::identify, {}).payload) {}

Binary Compiler::compile(const Source& source, unsigned seconds_allowed) const {
  WorkerReply reply = ask(WorkerTask::compile, source, seconds_allowed);
  return {std::move(reply.payload), hash_of(source), name_, reply.resources,
          std::move(reply.entries)};
}

std::string Compiler::disassemble(const Binary& binary) const {
  return ask(WorkerTask::disassemble, binary.code).payload;
}

WorkerReply Compiler::ask(WorkerTask task, const std::string& payload,
                          unsigned seconds_allowed) const {
  WorkerRequest request = request_;
  request.task = task;
  request.payload = payload;
  request.caller = getpid();
  request.seconds_allowed = seconds_allowed;
  const Finished worker = run_worker(find_worker(), encode(request), worker_variables());
  WorkerReply reply;
  try {
    reply = decode_reply(worker.reply);
  } catch (const std::exception&) {
    fail(SEMTUNE_COMPILE_FAILED, "the compiler for {} {} without an answer: {}", request.arch,
         worker.ending(), trim(worker.errors));
  }
  if (reply.status != SEMTUNE_SUCCESS) throw Error(reply.status, reply.payload);
  return reply;
}

}  // namespace semtune::core
