// Each carries out one request, or throws. TMPDIR names a folder that the request has to itself.
#pragma once

#include "jit/protocol.hpp"
#include "model/target.hpp"

namespace semtune::core {

// Answers WorkerTask::identify with all that decides the code, apart from the source and the
// target.
inline WorkerReply identity(const std::string& release, const Words& options) {
  return {.payload = release + " " + join(options, " ")};
}

inline std::string contraction_option(const WorkerRequest& request) {
  return allows_contraction(request.payload) ? "-ffp-contract=fast" : "-ffp-contract=off";
}

WorkerReply serve_hiprtc(const WorkerRequest& request, const Target& target);
WorkerReply serve_nvrtc(const WorkerRequest& request, const Target& target);
WorkerReply serve_host_compiler(const WorkerRequest& request, const Target& target);

}  // namespace semtune::core
