#include "kinds/numbering/topology.hpp"

#include <algorithm>
#include <array>

#include "kinds/numbering/groups.hpp"
#include "support/parallel.hpp"

namespace semtune::core {
namespace {

constexpr std::array<int, 3> part_step{1, 3, 9};
constexpr std::array<unsigned, 8> directions_in{0, 1, 1, 2, 1, 2, 2, 3};

// The part that reaches from a corner along the directions that are set in `along`.
constexpr int part_from(unsigned corner, unsigned along) {
  int part = 0;
  for (unsigned d = 0; d < 3; ++d)
    part += part_step[d] * static_cast<int>((along >> d & 1U) != 0 ? 1 : 2 * (corner >> d & 1U));
  return part;
}

// Says where the points of one part lie in an element.
struct PartShape {
  unsigned corner = 0;
  int inner = 0;                       // the number of directions along which it reaches
  std::array<unsigned, 3> axes{};      // those directions
  std::array<int, 3> counts{1, 1, 1};  // of its points along them
  std::array<int, 3> strides{};
  int first_point = 0;
  int first_key = 0;
};

std::vector<PartShape> shapes_of_parts(ElementSize size) {
  std::vector<PartShape> shapes(ElementSize{.lx = 3, .dim = size.dim}.points());
  int keys = 0;
  for (int part = 0; part < std::ssize(shapes); ++part) {
    PartShape& shape = shapes[part];
    for (int d = 0, stride = 1; d < size.dim; ++d, stride *= size.lx) {
      const int place = part / part_step[d] % 3;
      shape.first_point += stride * (place == 2 ? size.lx - 1 : place);
      if (place == 2) shape.corner |= 1U << static_cast<unsigned>(d);
      if (place != 1) continue;
      shape.axes[shape.inner] = d;
      shape.counts[shape.inner] = size.lx - 2;
      shape.strides[shape.inner++] = stride;
    }
    shape.first_key = keys;
    keys += shape.counts[0] * shape.counts[1] * shape.counts[2];
  }
  return shapes;
}

// Every element counts a shared part's points in the same way: from its least vertex, and first
// towards the lesser of that one's neighbours.
void write_keys(const PartShape& shape, bool is_shared, const std::int32_t* corners, int key,
                std::int32_t* points) {
  std::array<int, 3> steps{1, shape.counts[0], shape.counts[0] * shape.counts[1]};
  if (is_shared && shape.counts[0] > 1) {
    const unsigned one = 1U << shape.axes[0];
    const unsigned other = shape.inner == 2 ? 1U << shape.axes[1] : 0;
    unsigned least = shape.corner;
    for (const unsigned along : {one, other, one | other}) {
      if (corners[shape.corner | along] < corners[least]) least = shape.corner | along;
    }
    if (other != 0 && corners[least ^ other] < corners[least ^ one]) std::swap(steps[0], steps[1]);
    for (int n = 0; n < shape.inner; ++n) {
      if ((least >> shape.axes[n] & 1U) == 0) continue;
      key += steps[n] * (shape.counts[n] - 1);
      steps[n] = -steps[n];
    }
  }
  for (int k = 0; k < shape.counts[2]; ++k) {
    for (int j = 0; j < shape.counts[1]; ++j) {
      const int row = shape.first_point + k * shape.strides[2] + j * shape.strides[1];
      for (int i = 0; i < shape.counts[0]; ++i)
        points[row + i * shape.strides[0]] = key + k * steps[2] + j * steps[1] + i * steps[0];
    }
  }
}

}  // namespace

// Joins the parts at one vertex after another. Two vertices of an element span an edge, a face or
// the element itself, and must span the same thing in every element that has them both.
class Topology::Joiner {
 public:
  Joiner(const Topology& mesh, const std::int64_t* labels)
      : mesh_(mesh), labels_(labels), dim_(mesh.dim_), last_corner_((1U << dim_) - 1) {}

  void require_distinct(std::int64_t element) const {
    const auto first = static_cast<unsigned>(element) << dim_;
    bool repeats = false;
    for (unsigned one = first; one < first + last_corner_; ++one) {
      for (unsigned other = one + 1; other <= first + last_corner_; ++other)
        repeats = repeats || mesh_.corners_[one] == mesh_.corners_[other];
    }
    if (!repeats) return;
    fail(SEMTUNE_BAD_ARGUMENT,
         "element {} has a vertex twice: it is collapsed, or a periodic direction has one element, "
         "where vertices need three. Give an id for each point",
         label_of({.use = first}));
  }

  // `uses` are the vertex's places among the corners.
  void join_at(std::int32_t vertex, std::span<const std::int32_t> uses) {
    spans_.clear();
    for (const unsigned use : uses) {
      mesh_.first_[part_of({.use = use})] = part_of({.use = static_cast<unsigned>(uses.front())});
      for (unsigned along = 1; along <= last_corner_; ++along) {
        const Span span{.end = mesh_.corners_[use ^ along], .use = use, .along = along};
        if (span.end > vertex) spans_.push_back(span);
      }
    }
    std::ranges::sort(spans_, {}, [](const Span& span) {
      return static_cast<std::uint64_t>(span.end) << 32U | span.use;
    });
    for (auto first = spans_.begin(); first != spans_.end();) {
      const auto last =
          std::find_if(first, spans_.end(), [&](const Span& s) { return s.end != first->end; });
      join({first, last}, vertex);
      first = last;
    }
  }

 private:
  // Leads from a corner to another of the same element.
  struct Span {
    std::int32_t end = 0;
    unsigned use = 0;
    unsigned along = 0;
  };
  using Spans = std::span<const Span>;
  using Sides = std::pair<std::int32_t, std::int32_t>;

  [[nodiscard]] std::int32_t part_of(const Span& span) const {
    return static_cast<std::int32_t>(span.use >> dim_) * mesh_.parts_ +
           part_from(span.use & last_corner_, span.along);
  }

  [[nodiscard]] std::int64_t label_of(const Span& span) const {
    return labels_ != nullptr ? labels_[span.use >> dim_] : span.use >> dim_;
  }

  // The vertices next to the span's start along two directions, the lesser first.
  [[nodiscard]] Sides sides_of(const Span& span, unsigned two) const {
    const unsigned higher = two & (two - 1);
    return std::minmax(mesh_.corners_[span.use ^ higher], mesh_.corners_[span.use ^ two ^ higher]);
  }

  [[noreturn]] void refuse_pair(const Span& one, const Span& other) const {
    fail(
        SEMTUNE_BAD_ARGUMENT,
        "elements {} and {} share vertices, but not as one edge or face. Check the order of the "
        "vertices and dim, that no element comes twice, and that a periodic direction has at least "
        "three elements",
        label_of(one), label_of(other));
  }

  void join(Spans same, std::int32_t vertex) {
    const Span& first = same.front();
    const unsigned directions = directions_in[first.along];
    const bool has_sides = directions == 2 && dim_ == 3;
    const Sides sides = has_sides ? sides_of(first, first.along) : Sides();
    for (const Span& span : same.subspan(1)) {
      if (directions == dim_ || directions_in[span.along] != directions ||
          (has_sides && sides_of(span, span.along) != sides))
        refuse_pair(first, span);
    }
    if (directions + 1 == dim_ && same.size() > 2) {
      fail(SEMTUNE_BAD_ARGUMENT,
           "elements {}, {} and {} have the same face, which at most two can share. Check that no "
           "element comes twice, and that a periodic direction has at least three elements",
           label_of(same[0]), label_of(same[1]), label_of(same[2]));
    }
    if (directions + 2 == dim_ && same.size() > 3) check_ring(same);
    // A face has two diagonals, and is written from that of its least vertex.
    if (directions == dim_ || (has_sides && sides.first < vertex)) return;
    for (const Span& span : same) mesh_.first_[part_of(span)] = part_of(first);
  }

  // Elements that close round an edge leave no room for another. If there is one, then two edges
  // have the same ends.
  void check_ring(Spans same) {
    ring_.clear();
    for (const Span& span : same) ring_.emplace_back(sides_of(span, 7U ^ span.along), &span);
    for (auto start = ring_.begin(); start != ring_.end();) {
      auto [goal, side] = start->first;
      auto next = start + 1;
      for (; side != goal; ++next) {
        const auto found = std::find_if(next, ring_.end(), [at = side](const auto& link) {
          return link.first.first == at || link.first.second == at;
        });
        if (found == ring_.end()) break;
        std::iter_swap(next, found);
        side = next->first.first == side ? next->first.second : next->first.first;
      }
      if (side == goal && next - start < std::ssize(ring_))
        refuse_pair(*start->second, *(next == ring_.end() ? ring_.begin() : next)->second);
      start = next;
    }
  }

  const Topology& mesh_;
  const std::int64_t* labels_;
  unsigned dim_;
  unsigned last_corner_;
  std::vector<Span> spans_;
  std::vector<std::pair<Sides, const Span*>> ring_;
};

Topology::Topology(int dim, IndexTable corners, std::int64_t keys, const std::int64_t* labels)
    : dim_(dim),
      parts_(ElementSize{.lx = 3, .dim = dim}.points()),
      elements_(std::ssize(corners) / ElementSize{.lx = 2, .dim = dim}.points()),
      corners_(std::move(corners)),
      first_(elements_ * parts_) {
  Ranges(elements_, std::ssize(corners_)).run([&](auto /*range*/, auto begin, auto end) {
    const Joiner joiner(*this, labels);
    for (std::int64_t element = begin; element < end; ++element) joiner.require_distinct(element);
  });
  const PointGroups uses(corners_, keys);
  Ranges(keys, 8 * std::ssize(corners_)).run([&](auto /*range*/, auto begin, auto end) {
    Joiner joiner(*this, labels);
    for (auto vertex = static_cast<std::int32_t>(begin); vertex < end; ++vertex)
      joiner.join_at(vertex, uses.of(vertex));
  });
}

Topology Topology::of(int dim, std::span<const std::int64_t> vertices, VertexOrder order,
                      const std::int64_t* labels) {
  const auto negative = std::ranges::find_if(vertices, [](std::int64_t id) { return id < 0; });
  if (negative != vertices.end()) {
    const std::int64_t element = (negative - vertices.begin()) / (dim == 2 ? 4 : 8);
    fail(SEMTUNE_BAD_ARGUMENT, "element {} has the vertex {}, but an id must not be negative",
         labels != nullptr ? labels[element] : element, *negative);
  }
  const IndexTable corners = first_points(vertices, false);
  for (std::size_t n = 0; order == VertexOrder::vtk && n < corners.size(); n += 4)
    std::swap(corners[n + 2], corners[n + 3]);
  return {dim, corners, std::ssize(corners), labels};
}

// The keys of a part are some of those of the first element that has it.
IndexTable Topology::key_of_point(int lx) const {
  const ElementSize size{.lx = lx, .dim = dim_};
  const std::vector<PartShape> shapes = shapes_of_parts(size);
  const int points = size.points();
  const IndexTable keys(elements_ * points);
  Ranges(elements_, std::ssize(keys)).run([&](auto /*range*/, auto begin, auto end) {
    for (std::int64_t element = begin; element < end; ++element) {
      const std::int32_t* const corners = &corners_[element * (dim_ == 2 ? 4 : 8)];
      for (int part = 0; part < parts_; ++part) {
        const bool is_shared = part != parts_ / 2;
        const auto own = static_cast<std::int32_t>(element * parts_ + part);
        const std::int32_t first = is_shared ? first_[own] : own;
        write_keys(shapes[part], is_shared, corners,
                   first / parts_ * points + shapes[first % parts_].first_key,
                   &keys[element * points]);
      }
    }
  });
  return keys;
}

std::vector<bool> Topology::joined_faces() const {
  std::vector<std::int32_t> firsts;
  std::vector<bool> is_taken_again(first_.size());
  for (std::int64_t element = 0; element < elements_; ++element) {
    for (int face = 0; face < 2 * dim_; ++face) {
      const std::int64_t part =
          element * parts_ + (parts_ / 2 + (face % 2 * 2 - 1) * part_step[face / 2]);
      firsts.push_back(first_[part]);
      if (first_[part] != part) is_taken_again[first_[part]] = true;
    }
  }
  std::vector<bool> joined(firsts.size());
  for (std::size_t n = 0; n < firsts.size(); ++n) joined[n] = is_taken_again[firsts[n]];
  return joined;
}

}  // namespace semtune::core
