// An entry's parts as JSON of the current format.
#pragma once

#include "cache/entry.hpp"
#include "support/json.hpp"

namespace semtune::core {

Json key_json(const Key& key);
Json entry_json(const Entry& entry);

// Throws if a field is missing or has a wrong value.
Entry entry_of_json(Json json);

// The key with each parameter as a field of its own, as `show` prints it. Programs rely on finding
// the parameters of format 1 there, so those that the key lacks are 0 or empty.
Json flat_key_json(const Key& key);

}  // namespace semtune::core
