#pragma once

#include <spdlog/fmt/fmt.h>

#include <semtune/semtune.hpp>

namespace semtune::adapter {

template <class... Arguments>
[[noreturn]] void fail(semtune_status status, fmt::format_string<Arguments...> message,
                       Arguments&&... arguments) {
  throw Error(status, fmt::format(message, std::forward<Arguments>(arguments)...));
}

}  // namespace semtune::adapter
