#include "support/error.hpp"

#include <cerrno>
#include <system_error>

namespace semtune::core {

void fail_with_errno(const std::string& action) {
  const std::string reason = std::generic_category().message(errno);
  fail(SEMTUNE_RUNTIME_ERROR, "cannot {}: {}", action, reason);
}

}  // namespace semtune::core
