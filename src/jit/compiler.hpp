// Compiles in worker processes. hipRTC holds a global lock, ends the process on some inputs and
// keeps a cache that breaks on NFS. Workers avoid all three, and keep LLVM out of the solver.
#pragma once

#include <string>

#include "jit/protocol.hpp"
#include "model/target.hpp"

namespace semtune::core {

// Its calls may be made from several threads at once. They throw SEMTUNE_COMPILE_FAILED with the
// compiler's own message.
class Compiler {
 public:
  // Checks that a compiler is there and knows the target. On a login node, `device` has only that.
  explicit Compiler(const DeviceInfo& device);

  // The name has the compiler's release and options.
  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] Binary compile(const Source& source,
                               unsigned seconds_allowed = max_compile_seconds) const;

  // Gives one instruction per line. It serves only AMD targets.
  [[nodiscard]] std::string disassemble(const Binary& binary) const;

 private:
  [[nodiscard]] WorkerReply ask(WorkerTask task, const std::string& payload,
                                unsigned seconds_allowed = max_compile_seconds) const;

  WorkerRequest request_;
  std::string name_;
};

}  // namespace semtune::core
