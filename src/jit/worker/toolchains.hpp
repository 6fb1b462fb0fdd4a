// Each carries out one request, or throws. TMPDIR names a folder that the request has to itself.
#pragma once

#include "jit/protocol.hpp"
#include "model/target.hpp"

namespace semtune::core {

// The answer to WorkerTask::identify: all but the source and the target that decides the code.
inline WorkerReply identity(const std::string& release, const Words& options) {
  return {.payload = release + " " + join(options, " ")};
}

WorkerReply serve_hiprtc(const WorkerRequest& request, const Target& target);
WorkerReply serve_nvrtc(const WorkerRequest& request, const Target& target);
WorkerReply serve_host_compiler(const WorkerRequest& request, const Target& target);

}  // namespace semtune::core
