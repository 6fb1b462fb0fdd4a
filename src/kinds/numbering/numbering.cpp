#include "kinds/numbering/numbering.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "model/parameters.hpp"
#include "support/parallel.hpp"

namespace semtune::core {
namespace {

void check_elements(ElementSize size, std::int64_t elements) {
  check_lx(size.lx);
  check_dim(size.dim);
  const std::int64_t most = max_numbered_points / size.points();
  if (elements < 0 || elements > most) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "the element count is {}, but a numbering at lx {} takes from 0 to {}", elements, size.lx,
         most);
  }
}

template <class Integer>
std::span<const Integer> one_per_point(ElementSize size, std::int64_t elements,
                                       const Integer* values, const char* name) {
  check_elements(size, elements);
  if (elements > 0 && values == nullptr) fail(SEMTUNE_BAD_ARGUMENT, "{} is null", name);
  return {values, static_cast<std::size_t>(elements * size.points())};
}

// Holds a copy of the caller's integers in 32 bits, and says what they were.
struct Narrowed {
  IndexTable values;
  std::int64_t least = 0;
  std::int64_t most = -1;
  std::int64_t zeros = 0;

  template <class Integer>
  explicit Narrowed(std::span<const Integer> given) : values(std::ssize(given)) {
    std::mutex mutex;
    Ranges(std::ssize(given)).run([&](auto /*range*/, auto begin, auto end) {
      Integer low = 0;
      Integer high = -1;
      std::int64_t count = 0;
      for (std::int64_t q = begin; q < end; ++q) {
        values[q] = static_cast<std::int32_t>(given[q]);
        low = std::min(low, given[q]);
        high = std::max(high, given[q]);
        count += given[q] == 0 ? 1 : 0;
      }
      const std::scoped_lock lock(mutex);
      least = std::min<std::int64_t>(least, low);
      most = std::max<std::int64_t>(most, high);
      zeros += count;
    });
  }
};

// Copies of one node lie on the surfaces of their elements, and do not fill an element. Only a mesh
// whose ids break one of those rules shows that its zeros are marks.
bool zero_marks_unshared(ElementSize size, std::span<const std::int64_t> ids, std::int64_t zeros,
                         ZeroId stated) {
  if (stated != ZeroId::unstated) return stated == ZeroId::unshared;
  if (zeros <= 1) return false;
  const int lx = size.lx;
  const auto is_inner = [lx](std::size_t index) {
    return index % lx != 0 && (index + 1) % lx != 0;
  };
  const std::size_t element_points = size.points();
  for (std::size_t first = 0; first < ids.size(); first += element_points) {
    const std::span<const std::int64_t> element = ids.subspan(first, element_points);
    if (std::ranges::max(element) == 0) return true;
    for (std::size_t q = 0; q < element_points; ++q) {
      if (element[q] == 0 && is_inner(q) && (size.dim < 2 || is_inner(q / lx)) &&
          (size.dim < 3 || is_inner(q / lx / lx)))
        return true;
    }
  }
  fail(SEMTUNE_BAD_ARGUMENT,
       "{} points have the id 0, which may be one node, in ids that count from 0, or mark points "
       "that no element shares, as for gslib. Say which: SEMTUNE_ZERO_IS_NODE or "
       "SEMTUNE_ZERO_IS_UNSHARED, to semtune_numbering_create_with in C and as `zero` in Fortran; "
       "Zero::node or Zero::unshared in C++; zero=\"node\" or zero=\"unshared\" in Python",
       zeros);
}

}  // namespace

Numbering::Numbering(ElementSize size, IndexTable node_of_point, std::int64_t nodes)
    : size_(size), node_of_point_(std::move(node_of_point)), groups_(node_of_point_, nodes) {}

// Each id first gets a small key. Ids that are small already are their own keys.
Numbering::Numbering(ElementSize size, std::int64_t elements, const std::int64_t* ids, ZeroId zero)
    : size_(size) {
  const std::span given = one_per_point(size, elements, ids, "ids");
  const Narrowed narrowed(given);
  if (narrowed.least < 0) {
    const auto negative = std::ranges::find_if(given, [](std::int64_t id) { return id < 0; });
    fail(SEMTUNE_BAD_ARGUMENT, "ids[{}] is {}, but an id must not be negative",
         negative - given.begin(), *negative);
  }
  const bool zero_is_mark = zero_marks_unshared(size, given, narrowed.zeros, zero);
  const bool are_keys =
      narrowed.most <= std::ssize(given) && (!zero_is_mark || narrowed.zeros <= 1);
  const IndexTable keys = are_keys
                              ? number_by_use(narrowed.values, narrowed.most + 1)
                              : number_by_use(first_points(given, zero_is_mark), std::ssize(given));
  ids_.resize(keys.size());
  Ranges(std::ssize(keys), points()).run([&](auto /*range*/, auto begin, auto end) {
    for (std::int64_t node = begin; node < end; ++node) {
      const std::int64_t id = are_keys ? keys[node] : given[keys[node]];
      ids_[node] = zero_is_mark && id == 0 ? no_id : id;
    }
  });
}

// The groups of the keys are those of the nodes in another order, so they are moved, not made anew.
IndexTable Numbering::number_by_use(IndexTable key_of_point, std::int64_t keys) {
  node_of_point_ = std::move(key_of_point);
  const PointGroups by_key(node_of_point_, keys);
  const IndexTable key_of_node = keys_in_order_of_use(node_of_point_, by_key, size_.points());
  const Ranges ranges(std::ssize(key_of_node), points());
  std::vector<std::int32_t> before(ranges.count());
  ranges.run([&](std::size_t range, std::int64_t begin, std::int64_t end) {
    std::size_t count = 0;
    for (std::int64_t node = begin; node < end; ++node)
      count += by_key.of(key_of_node[node]).size();
    before[range] = static_cast<std::int32_t>(count);
  });
  std::exclusive_scan(before.begin(), before.end(), before.begin(), 0);
  groups_.starts = IndexTable(std::ssize(key_of_node) + 1);
  groups_.points = IndexTable(points());
  groups_.starts[0] = 0;
  ranges.run([&](std::size_t range, std::int64_t begin, std::int64_t end) {
    std::int32_t next = before[range];
    for (std::int64_t node = begin; node < end; ++node) {
      for (const std::int32_t point : by_key.of(key_of_node[node])) {
        node_of_point_[point] = static_cast<std::int32_t>(node);
        groups_.points[next++] = point;
      }
      groups_.starts[node + 1] = next;
    }
  });
  return key_of_node;
}

Numbering Numbering::from_vertices(ElementSize size, std::int64_t elements,
                                   const std::int64_t* vertices, VertexOrder order,
                                   const std::int64_t* labels) {
  if (size.dim != 2 && size.dim != 3)
    fail(SEMTUNE_BAD_ARGUMENT, "dim is {}, but a mesh of vertices has 2 or 3", size.dim);
  check_elements(size, elements);
  const std::span given = one_per_point({.lx = 2, .dim = size.dim}, elements, vertices, "vertices");
  IndexTable keys = Topology::of(size.dim, given, order, labels).key_of_point(size.lx);
  Numbering numbering(size);
  numbering.number_by_use(std::move(keys), elements * size.points());
  return numbering;
}

Numbering Numbering::with_other_ranks(std::span<const std::int64_t> shared_nodes,
                                      std::optional<std::vector<Face>> faces) const {
  OtherRanks others{.faces = std::move(faces)};
  for (const std::int64_t node : shared_nodes) {
    if (node < 0 || node >= nodes() || points_of(node).empty() || id_of(node) == no_id) {
      fail(SEMTUNE_BAD_ARGUMENT, "nodes[{}] is {}, which is no node that elements can share",
           others.nodes.size(), node);
    }
    others.nodes.push_back(static_cast<std::int32_t>(node));
  }
  Numbering of_rank = *this;
  of_rank.other_ranks_ = std::make_shared<const OtherRanks>(std::move(others));
  return of_rank;
}

Numbering Numbering::surface(std::int64_t elements, const std::int32_t* node_of_point) const {
  Numbering faces =
      from_nodes({.lx = size_.lx, .dim = size_.dim - 1}, elements, node_of_point, nodes());
  faces.is_surface_of_part_ = is_surface_of_part_ || (other_ranks_ && !other_ranks_->nodes.empty());
  return faces;
}

template <class Integer>
Numbering Numbering::from_nodes(ElementSize size, std::int64_t elements,
                                const Integer* node_of_point, std::optional<std::int64_t> nodes) {
  const std::span given = one_per_point(size, elements, node_of_point, "node_of_point");
  const std::int64_t end = nodes.value_or(max_numbered_points);
  if (end < 0 || end > max_numbered_points) {
    fail(SEMTUNE_BAD_ARGUMENT, "nodes is {}, but must be from 0 to {}", end, max_numbered_points);
  }
  const Narrowed narrowed(given);
  if (narrowed.least < 0 || narrowed.most >= end) {
    const auto wrong =
        std::ranges::find_if(given, [&](auto node) { return node < 0 || node >= end; });
    fail(SEMTUNE_BAD_ARGUMENT,
         "node_of_point[{}] is {}, but the nodes count from 0, and there are {}{}",
         wrong - given.begin(), *wrong, nodes ? "" : "at most ", end);
  }
  return {size, narrowed.values, nodes.value_or(narrowed.most + 1)};
}

template Numbering Numbering::from_nodes(ElementSize, std::int64_t, const std::int32_t*,
                                         std::optional<std::int64_t>);
template Numbering Numbering::from_nodes(ElementSize, std::int64_t, const std::int64_t*,
                                         std::optional<std::int64_t>);

Numbering Numbering::part(std::span<const std::int64_t> elements) const {
  std::vector<std::int32_t> nodes;
  for (const std::int64_t element : elements) {
    const std::int32_t* const first = node_of_point_.begin() + element * size_.points();
    nodes.insert(nodes.end(), first, first + size_.points());
  }
  const IndexTable node_of_point(nodes);
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  for (std::int32_t& node : node_of_point)
    node = static_cast<std::int32_t>(std::ranges::lower_bound(nodes, node) - nodes.begin());
  Numbering smaller(size_, node_of_point, std::ssize(nodes));
  for (const std::int32_t node : nodes) smaller.ids_.push_back(id_of(node));
  return smaller;
}

}  // namespace semtune::core
