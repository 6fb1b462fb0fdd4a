// The smallest tuning of ax_helm, with two candidates on the CPU, and ways to spoil its compiler.
#pragma once

#include "support/element.hpp"

namespace semtune::test::small_tuning {

constexpr const char* pin = "simd,width=0,evenodd=0";

// Commands for Sandbox::use_compiler_script.
constexpr const char* miscompile =
    R"sh(source=$(printf '%s\n' "$source" | sed 's/w\.t = h1/w.t = 2 * h1/'))sh";
inline std::string if_source_has(const std::string& text, const std::string& commands) {
  return fmt::format("case $source in *'{}'*) {} ;; esac", text, commands);
}

inline Words command(const Words& more = {}) {
  Words words{"tune", "--lx", "3", "--elements", "1", "--strategy", pin};
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline Options options() { return Options().elements(1).strategy(pin); }

// The energy of u = z is the element's volume, whatever its shape.
inline bool computes_right_values(const Plan& plan) {
  const Element e = Element::curved(3);
  return std::abs(dot(e.z, e.run(plan, {{"u", e.z}})[0]) / e.volume() - 1) < 1e-12;
}

}  // namespace semtune::test::small_tuning
