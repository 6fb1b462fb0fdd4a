// An entry's parts as JSON of the current format.
#pragma once

#include "cache/entry.hpp"
#include "support/json.hpp"

namespace semtune::core {

Json key_json(const Key& key);
Json entry_json(const Entry& entry);

// Throws if a field is missing or has a wrong value.
Entry entry_of_json(Json json);

// The key with its parameters among the other fields. They start as these, in this order.
Json flat_key_json(const Key& key, Json parameters = Json::object());

Json candidate_json(const CandidateResult& candidate);
CandidateResult candidate_of_json(Json json);

}  // namespace semtune::core
