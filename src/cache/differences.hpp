// Says, in the user's terms, why what is stored is not what is wanted.
#pragma once

#include "cache/listing.hpp"

namespace semtune::core {

// "runtime_version is 60342134, not 50221153", for each way in which `stored` is not `wanted`. The
// xnack mode is no difference.
Words differences(const Key& stored, const Key& wanted);

// The same for the entry that differs least. The listing must not be empty.
Words differences_of_nearest(const Listing& listing, const Key& wanted,
                             std::optional<Effort> effort);

}  // namespace semtune::core
