#include "libceed/device_offsets.hpp"

#include "libceed/adapter.hpp"
#include "libceed/guarded.hpp"
#include "libceed/vectors.hpp"

namespace semtune::ceed {
namespace {

constexpr const char* creates_restrictions = "ElemRestrictionCreate";

// A vector is the only object of libCEED's that frees a device's memory without reading it.
void free_on_device(Ceed ceed, const void* memory) {
  const OwnVector owner(ceed, 1);
  call(CeedVectorSetArray(owner.get(), CEED_MEM_DEVICE, CEED_OWN_POINTER,
                          static_cast<CeedScalar*>(const_cast<void*>(memory))));
}

// Gives the host's copy of an array, or null for none.
template <class Value>
std::shared_ptr<void> taken_from_device(Ceed ceed, const Value* array, std::size_t count,
                                        CeedCopyMode mode) {
  if (array == nullptr) return {};
  const Device& device = Adapter::of(ceed).device();
  std::shared_ptr<void> copy = device.allocate((count + 1) * sizeof(Value), Place::host);
  device.copy(copy.get(), array, count * sizeof(Value), Direction::to_host);
  device.synchronize();
  if (mode == CEED_OWN_POINTER) free_on_device(ceed, array);
  return copy;
}

int create_restriction(CeedMemType memory, CeedCopyMode mode, const CeedInt* offsets,
                       const bool* signs, const CeedInt8* orientations,
                       CeedElemRestriction restriction) {
  Ceed maker = borrow(CeedElemRestrictionGetCeed, restriction, CeedDestroy);
  Ceed ceed = borrow(CeedGetParent, maker, CeedDestroy);
  return guarded(ceed, [&] {
    auto* const create =
        reinterpret_cast<decltype(&create_restriction)>(Adapter::of(ceed).creates_restrictions);
    if (memory == CEED_MEM_HOST)
      return call(create(memory, mode, offsets, signs, orientations, restriction));
    const auto count =
        static_cast<std::size_t>(get(CeedElemRestrictionGetNumElements, restriction)) *
        get(CeedElemRestrictionGetElementSize, restriction);
    call(create(
        CEED_MEM_HOST, CEED_COPY_VALUES,
        static_cast<const CeedInt*>(taken_from_device(ceed, offsets, count, mode).get()),
        static_cast<const bool*>(taken_from_device(ceed, signs, count, mode).get()),
        static_cast<const CeedInt8*>(taken_from_device(ceed, orientations, 3 * count, mode).get()),
        restriction));
  });
}

}  // namespace

void accept_offsets_on_device(Ceed ceed) {
  Ceed maker = ceed;
  while (function_of(maker, creates_restrictions) == nullptr)
    maker = borrow(CeedGetDelegate, maker, CeedDestroy);
  Adapter::of(ceed).creates_restrictions = function_of(maker, creates_restrictions);
  set_function(maker, "Ceed", maker, creates_restrictions, create_restriction);
}

}  // namespace semtune::ceed
