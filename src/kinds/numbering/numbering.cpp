#include "kinds/numbering/numbering.hpp"

#include <algorithm>
#include <mutex>

#include "model/parameters.hpp"
#include "support/parallel.hpp"

namespace semtune::core {
namespace {

template <class Integer>
std::span<const Integer> one_per_point(ElementSize size, std::int64_t elements,
                                       const Integer* values, const char* name) {
  check_lx(size.lx);
  check_dim(size.dim);
  const std::int64_t most = max_numbered_points / size.points();
  if (elements < 0 || elements > most) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "the element count is {}, but a numbering at lx {} takes from 0 to {}", elements, size.lx,
         most);
  }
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
  node_of_point_ = are_keys ? narrowed.values : first_points(given, zero_is_mark);
  const PointGroups by_key(node_of_point_, are_keys ? narrowed.most + 1 : std::ssize(given));
  const IndexTable keys = keys_in_order_of_use(node_of_point_, by_key, size.points());

  ids_.resize(keys.size());
  Ranges(std::ssize(keys), points()).run([&](auto /*range*/, auto begin, auto end) {
    for (std::int64_t node = begin; node < end; ++node) {
      const std::span<const std::int32_t> points = by_key.of(keys[node]);
      const std::int64_t id = are_keys ? keys[node] : given[points.front()];
      ids_[node] = zero_is_mark && id == 0 ? no_id : id;
      for (const std::int32_t point : points)
        node_of_point_[point] = static_cast<std::int32_t>(node);
    }
  });
  groups_ = {node_of_point_, std::ssize(keys)};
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
