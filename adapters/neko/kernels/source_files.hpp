#pragma once

#include <string_view>

namespace semtune::neko {

// The text of a file in source/, which the build embeds. Throws if there is none of that name.
std::string_view source_file(std::string_view name);

}  // namespace semtune::neko
