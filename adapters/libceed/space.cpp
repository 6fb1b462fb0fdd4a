#include "libceed/space.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace semtune::ceed {
namespace {

constexpr std::int64_t sampled_elements = 32;

// Says whether each stride, from the shortest up, steps over all that the shorter ones reach.
bool keep_apart(const Strides& strides, const Strides& counts) {
  std::array axes{std::pair(strides.point, counts.point),
                  std::pair(strides.component, counts.component),
                  std::pair(strides.element, counts.element)};
  std::ranges::sort(axes);
  std::int64_t reach = 0;
  for (const auto& [stride, count] : axes) {
    if (count > 1 && stride <= reach) return false;
    reach += stride * (count - 1);
  }
  return true;
}

// Lends a restriction's offsets, which libCEED keeps on the host too.
class Offsets {
 public:
  explicit Offsets(CeedElemRestriction restriction) : restriction_(restriction) {
    call(CeedElemRestrictionGetOffsets(restriction, CEED_MEM_HOST, &data_));
  }
  Offsets(const Offsets&) = delete;
  Offsets& operator=(const Offsets&) = delete;
  ~Offsets() { CeedElemRestrictionRestoreOffsets(restriction_, &data_); }

  [[nodiscard]] const CeedInt* data() const { return data_; }

 private:
  CeedElemRestriction restriction_;
  const CeedInt* data_ = nullptr;
};

// Holds the ends of a restriction's offsets, and the greatest divisor of their differences.
struct OffsetRange {
  CeedInt least, most, step;
};

OffsetRange range_of(std::span<const CeedInt> offsets) {
  OffsetRange all{.least = offsets[0], .most = offsets[0], .step = 0};
#pragma omp parallel
  {
    OffsetRange own{.least = offsets[0], .most = offsets[0], .step = 0};
#pragma omp for nowait
    for (const CeedInt offset : offsets) {
      own.least = std::min(own.least, offset);
      own.most = std::max(own.most, offset);
      if (own.step != 1 && (own.step == 0 || (offset - offsets[0]) % own.step != 0))
        own.step = std::gcd(own.step, offset - offsets[0]);
    }
#pragma omp critical
    all = {.least = std::min(all.least, own.least),
           .most = std::max(all.most, own.most),
           .step = std::gcd(all.step, own.step)};
  }
  return all;
}

}  // namespace

Space::Space(CeedElemRestriction restriction, int lx, int dim)
    : components(get(CeedElemRestrictionGetNumComponents, restriction)),
      places(get(CeedElemRestrictionGetElementSize, restriction)),
      length(get(CeedElemRestrictionGetLVectorSize, restriction)) {
  const std::int64_t elements = get(CeedElemRestrictionGetNumElements, restriction);
  sampled.resize(sampled_elements * places);
  const CeedRestrictionType type = get(CeedElemRestrictionGetType, restriction);
  if (type == CEED_RESTRICTION_STRIDED) {
    read_strides(restriction, elements);
    return;
  }
  if (type != CEED_RESTRICTION_STANDARD) throw Unsuited("a restriction has orientations");
  const Offsets offsets(restriction);
  strides.component = components > 1 ? get(CeedElemRestrictionGetCompStride, restriction) : 1;
  number_nodes({offsets.data(), static_cast<std::size_t>(elements * places)}, lx, dim);
  for (std::size_t q = 0; q < sampled.size(); ++q)
    sampled[q] = offsets.data()[q % (elements * places)] - first;
}

void Space::read_strides(CeedElemRestriction restriction, std::int64_t elements) {
  strides = strides_of(restriction);
  const std::int64_t per_element = std::int64_t{places} * components;
  // A stride that is never taken may be anything.
  const auto amount_to = [&](const Strides& named) {
    return length == elements * per_element && strides.point == named.point &&
           (components == 1 || strides.component == named.component) &&
           (elements == 1 || strides.element == named.element);
  };
  if (amount_to({components, 1, per_element})) layout = Layout::interleaved;
  if (amount_to({1, places, per_element})) layout = Layout::by_element;
  if (amount_to({1, elements * places, places})) layout = Layout::by_component;
  if (!keep_apart(strides, {places, components, elements}))
    throw Unsuited("a restriction's strides give two values one place");
  if (components == 1) strides.component = 1;
  for (std::int64_t q = 0; q < std::ssize(sampled); ++q)
    sampled[q] = q / places % elements * strides.element + q % places * strides.point;
}

void Space::number_nodes(std::span<const CeedInt> offsets, int lx, int dim) {
  // With one component, each position is a node.
  const auto [least, most, step] = components > 1 ? range_of(offsets) : OffsetRange{0, 0, 1};
  std::int64_t nodes = length / components;
  const bool divides = length % components == 0;
  if (components == 1 || (divides && strides.component == nodes && most < nodes)) {
    layout = Layout::by_component;
    strides.point = 1;
  } else if (divides && strides.component == 1 && std::gcd(least, step) % components == 0) {
    layout = Layout::interleaved;
    strides.point = components;
  } else {
    first = least;
    strides.point = std::max(1, step);
    nodes = (most - least) / strides.point + 1;
    if (!keep_apart(strides, {nodes, components, 1}))
      throw Unsuited("a restriction's nodes are not evenly spaced in its vector");
  }
  if (first == 0 && strides.point == 1) {
    numbering = Numbering::from_nodes(lx, offsets.data(), offsets.size(), nodes, dim);
    return;
  }
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): one thread would take long to fill a vector.
  const auto node_of_point = std::make_unique_for_overwrite<CeedInt[]>(offsets.size());
  const auto start = static_cast<CeedInt>(first);
  const auto distance = static_cast<CeedInt>(strides.point);
#pragma omp parallel for
  for (std::size_t q = 0; q < offsets.size(); ++q)
    node_of_point[q] = (offsets[q] - start) / distance;
  numbering = Numbering::from_nodes(lx, node_of_point.get(), offsets.size(), nodes, dim);
}

Storage Space::storage() const {
  Storage storage;
  storage.components(components);
  return layout ? storage.layout(*layout)
                : storage.strides(strides.point, strides.component, strides.element);
}

std::shared_ptr<const Space> Spaces::of(CeedElemRestriction restriction, int lx, int dim) {
  std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const Space>& known = known_[{restriction, dim}];
  std::shared_ptr<const Space> space = known.lock();
  if (!space) known = space = std::make_shared<const Space>(restriction, lx, dim);
  return space;
}

}  // namespace semtune::ceed
