// The options that take one of a few words. The default comes first.
#pragma once

#include <cstdint>

#include "support/keywords.hpp"

namespace semtune::core {

enum class Precision : std::uint8_t { f64, f32 };
enum class Backend : std::uint8_t { automatic, hip, cuda, cpu };
enum class Mode : std::uint8_t { automatic, load_only, retune, no_tune };
enum class Effort : std::uint8_t { normal, quick, exhaustive };
enum class PointRule : std::uint8_t { gll, gauss };
enum class Assembly : std::uint8_t { none, diagonal, point_blocks };
enum class Switch : std::uint8_t { off, on };

inline Words words(Precision /*type*/) { return {"f64", "f32"}; }
inline Words words(Backend /*type*/) { return {"auto", "hip", "cuda", "cpu"}; }
inline Words words(Mode /*type*/) { return {"auto", "load-only", "retune", "no-tune"}; }
inline Words words(Effort /*type*/) { return {"normal", "quick", "exhaustive"}; }
inline Words words(PointRule /*type*/) { return {"gll", "gauss"}; }
inline Words words(Assembly /*type*/) { return {"none", "diagonal", "point_blocks"}; }
inline Words words(Switch /*type*/) { return {"off", "on"}; }

}  // namespace semtune::core
