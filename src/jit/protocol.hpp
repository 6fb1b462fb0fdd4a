// What the library and its worker say to each other: one request on standard input and one reply on
// reply_descriptor, in CBOR.
#pragma once

#include <semtune/semtune.h>

#include <cstdint>
#include <string>

#include "model/kernel.hpp"

namespace semtune::core {

constexpr unsigned max_compile_seconds = 600;

enum class WorkerTask : std::uint8_t { identify, compile, disassemble };

// Tells a worker what to do.
struct WorkerRequest {
  WorkerTask task = WorkerTask::identify;
  std::string arch;
  std::string runtime_library;  // empty where there is no device
  int runtime_version = 0;
  std::string payload;  // a source, or the code to disassemble
  int caller = 0;       // the process that waits for the reply
  unsigned seconds_allowed = max_compile_seconds;
};

// Holds a worker's answer.
struct WorkerReply {
  semtune_status status = SEMTUNE_SUCCESS;
  std::string payload;  // the compiler's name, the code, the disassembly, or why it failed
  Resources resources;
  std::vector<std::string> entries;
};

std::string encode(const WorkerRequest& request);
std::string encode(const WorkerReply& reply);

// These throw on anything but a whole message.
WorkerRequest decode_request(const std::string& bytes);
WorkerReply decode_reply(const std::string& bytes);

}  // namespace semtune::core
