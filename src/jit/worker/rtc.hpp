// hipRTC and NVRTC match call for call, so one function drives both.
#pragma once

#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace semtune::core {

// Holds the code and the log of one compile.
struct Compiled {
  std::string code;
  std::string log;
  std::vector<std::string> entries;
};

// The worker ends after one program, so that is never destroyed.
template <class Calls>
Compiled compile_with(const Calls& rtc, const std::string& source,
                      const std::vector<std::string>& options,
                      const std::vector<std::string>& entries = {}) {
  const auto check = [&](auto status, std::string_view log = {}) {
    if (status != Calls::success) {
      fail(SEMTUNE_COMPILE_FAILED, "{}\n{}", rtc.error_name(status), trim(log));
    }
  };
  typename Calls::Program program{};
  check(rtc.create(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const auto fetch = [&](auto get_size, auto get) {
    std::size_t size = 0;
    check(get_size(program, &size));
    std::string bytes(size, '\0');
    if (size > 0) check(get(program, bytes.data()));
    return bytes;
  };

  constexpr bool tells_names = requires { rtc.add_name; };
  if constexpr (tells_names) {
    for (const std::string& entry : entries) check(rtc.add_name(program, ("&" + entry).c_str()));
  }
  std::vector<const char*> arguments;
  arguments.reserve(options.size());
  for (const std::string& option : options) arguments.push_back(option.c_str());
  const auto status = rtc.compile(program, static_cast<int>(arguments.size()), arguments.data());
  std::string log = fetch(rtc.log_size, rtc.log);
  std::erase(log, '\0');
  check(status, log);
  Compiled compiled{.code = fetch(rtc.code_size, rtc.code), .log = log};
  if constexpr (tells_names) {
    for (const std::string& entry : entries) {
      const char* name = nullptr;
      check(rtc.linkers_name(program, ("&" + entry).c_str(), &name));
      compiled.entries.emplace_back(name);
    }
  }
  return compiled;
}

}  // namespace semtune::core
