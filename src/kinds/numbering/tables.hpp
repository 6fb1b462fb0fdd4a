// The index tables through which kernels read a numbering. All hold 32-bit integers.
#pragma once

#include <functional>

#include "kinds/numbering/numbering.hpp"

namespace semtune::core {

// Gives the places that are added up for one sum, in their order.
using PlacesOf = std::function<std::span<const std::int32_t>(std::int64_t)>;

// Lists the places that are added up for each of `count` sums, for kernels/numbering/sums.h. Sum n
// has two numbers at 2n: its first place, and then its second, or -1 if it has one, or a link if it
// has more than two. A link L < -1 leads to a chunk at -4(L + 2), with three places and the next
// link. -1 stands for a place or a link that is missing, and a sum may have no place at all.
IndexTable sum_table(std::int64_t count, const PlacesOf& places_of);

// Lists the same for kernels/numbering/to_nodes.h. Entries n and n + 1 say where the places of sum
// n begin and end, further on in the table. So all of them can be read at once.
IndexTable row_table(std::int64_t count, const PlacesOf& places_of);

// A tile is a run of elements with about 512 points.
int tile_elements(ElementSize size);

// Lists the nodes that have several points, for kernels/join/families/groups.h. The second table
// has four lists: nodes of 2 points, of up to 4 and of up to 8, each filled up with -1; and, for
// larger nodes, where their points begin and end in the same table. The first table says where each
// tile's entries start in those four lists, and then where the lists end.
std::vector<IndexTable> group_tables(const Numbering& numbering);

}  // namespace semtune::core
