// semtune-worker: answers one request of the library's (jit/protocol.hpp).
#include <fcntl.h>
#include <sys/resource.h>

#include <iostream>
#include <iterator>

#include "jit/worker/supervision.hpp"
#include "jit/worker/toolchains.hpp"
#include "support/file.hpp"
#include "support/process.hpp"

namespace semtune::core {
namespace {

WorkerReply serve(const WorkerRequest& request) {
  const Target target = target_named(request.arch);
  if (target.backend == Backend::cpu) return serve_host_compiler(request, target);
#if SEMTUNE_WITH_HIP
  if (target.backend == Backend::hip) return serve_hiprtc(request, target);
#endif
#if SEMTUNE_WITH_CUDA
  if (target.backend == Backend::cuda) return serve_nvrtc(request, target);
#endif
  fail(SEMTUNE_COMPILE_FAILED, "semtune was built without its {} binding, which {} needs",
       name_of(target.backend), target.arch);
}

// hipRTC does not say when it has failed for lack of room, so this tries a write of its own.
std::string trouble_with_temporary_files() try {
  write_through(environment("TMPDIR") + "/probe", std::string(std::size_t{1} << 20U, ' '));
  return {};
} catch (const Error& error) {
  return fmt::format("\n{}", error.what());
}

WorkerReply answer(const WorkerRequest& request) try {
  return serve(request);
} catch (const Error& error) {
  if (error.status() == SEMTUNE_BAD_ARGUMENT) return {SEMTUNE_BAD_ARGUMENT, error.what()};
  return {SEMTUNE_COMPILE_FAILED, error.what() + trouble_with_temporary_files()};
}

int report(const std::exception& error) {
  std::cerr << "semtune-worker: " << error.what() << '\n';
  return 1;
}

int reply_to(const WorkerRequest& request) try {
  const File replies(reply_descriptor, "the reply");
  fcntl(reply_descriptor, F_SETFD, FD_CLOEXEC);
  replies.write(encode(answer(request)));
  return 0;
} catch (const std::exception& error) {
  return report(error);
}

}  // namespace
}  // namespace semtune::core

int main() try {
  using namespace semtune::core;
  // A compiler's crash is reported, and should leave no core file in the user's folder.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::ios::sync_with_stdio(false);  // Otherwise each byte of the request costs a call.
  const WorkerRequest request = decode_request({std::istreambuf_iterator<char>(std::cin), {}});
  supervise(request.caller, request.seconds_allowed, [&] { return reply_to(request); });
} catch (const std::exception& error) {
  return semtune::core::report(error);
}
