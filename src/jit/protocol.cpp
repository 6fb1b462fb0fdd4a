#include "jit/protocol.hpp"

#include <nlohmann/json.hpp>

namespace semtune::core {
namespace {

using nlohmann::json;

json binary_of(const std::string& bytes) { return json::binary({bytes.begin(), bytes.end()}); }

std::string bytes_of(const json& value) {
  const auto& binary = value.get_binary();
  return {binary.begin(), binary.end()};
}

std::string to_cbor(const json& message) {
  std::string bytes;
  json::to_cbor(message, bytes);
  return bytes;
}

}  // namespace

std::string encode(const WorkerRequest& request) {
  return to_cbor(
      json::array({request.task, request.arch, request.runtime_library, request.runtime_version,
                   binary_of(request.payload), request.caller, request.seconds_allowed}));
}

std::string encode(const WorkerReply& reply) {
  return to_cbor(json::array({reply.status, binary_of(reply.payload), reply.resources.registers,
                              reply.resources.scratch_bytes, reply.entries}));
}

WorkerRequest decode_request(const std::string& bytes) {
  const json message = json::from_cbor(bytes);
  return {message.at(0),           message.at(1), message.at(2), message.at(3),
          bytes_of(message.at(4)), message.at(5), message.at(6)};
}

WorkerReply decode_reply(const std::string& bytes) {
  const json message = json::from_cbor(bytes);
  return {message.at(0), bytes_of(message.at(1)), {message.at(2), message.at(3)}, message.at(4)};
}

}  // namespace semtune::core
