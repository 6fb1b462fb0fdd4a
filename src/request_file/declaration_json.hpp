// A user's own operator, as a request file has it.
#pragma once

#include <filesystem>
#include <memory>

#include "kinds/pointwise/declaration.hpp"
#include "support/json_field.hpp"

namespace semtune::core {

// A reference is a function of the program, and so is left out.
Json declaration_json(const Declaration& op);

// `folder` is where a source file is looked for.
std::shared_ptr<const Declaration> read_declaration(const JsonField& field,
                                                    const std::filesystem::path& folder);

}  // namespace semtune::core
