// Reads the entries of format 1. Their kernels are no longer those of this library, so they are
// listed, checked, merged and reported, but not served.
#pragma once

#include "cache/entry_json.hpp"

namespace semtune::core {

// Gives the same entry in the current format.
Json upgrade_format_1(Json entry);

// Gives the key as that format stored it, with the fields that did not apply.
Json format_1_key_json(const Key& key);

}  // namespace semtune::core
