// Each carries out one request, or throws. TMPDIR names a folder that the request has to itself.
#pragma once

#include "jit/protocol.hpp"
#include "model/target.hpp"

namespace semtune::core {

// The answer to Task::identify: all but the source and the target that decides the code.
inline Reply identity(const std::string& release, const Words& options) {
  return {.payload = release + " " + join(options, " ")};
}

Reply serve_hiprtc(const Request& request, const Target& target);
Reply serve_nvrtc(const Request& request, const Target& target);
Reply serve_host_compiler(const Request& request, const Target& target);

}  // namespace semtune::core
