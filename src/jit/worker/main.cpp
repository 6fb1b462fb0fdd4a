// semtune-worker: answers one request of the library's (jit/protocol.hpp).
#include <sys/resource.h>
#include <unistd.h>

#include <iostream>
#include <iterator>

#include "jit/worker/toolchains.hpp"
#include "runtime/file.hpp"

namespace semtune::core {
namespace {

constexpr unsigned time_limit_seconds = 600;

Reply serve(const Request& request) {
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

Reply answer() {
  try {
    return serve(decode_request({std::istreambuf_iterator<char>(std::cin), {}}));
  } catch (const Error& error) {
    const bool unknown_target = error.status() == SEMTUNE_BAD_ARGUMENT;
    return {unknown_target ? SEMTUNE_BAD_ARGUMENT : SEMTUNE_COMPILE_FAILED, error.what()};
  }
}

}  // namespace
}  // namespace semtune::core

int main() try {
  using namespace semtune::core;
  alarm(time_limit_seconds);
  // A compiler's crash is reported, and should leave no core file in the user's folder.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  // Whatever a compiler prints must stay out of the reply.
  const File replies(dup(STDOUT_FILENO), "standard output");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  replies.write(encode(answer()));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "semtune-worker: " << error.what() << '\n';
  return 1;
}
