#include "libceed/restrictions.hpp"

#include <cstdlib>

#include "libceed/adapter.hpp"
#include "libceed/guarded.hpp"
#include "libceed/vectors.hpp"

namespace semtune::ceed {
namespace {

constexpr const char* creates_restrictions = "ElemRestrictionCreate";

Ceed maker_of(CeedElemRestriction restriction) {
  return borrow(CeedElemRestrictionGetCeed, restriction, CeedDestroy);
}

// A vector is the only object of libCEED's that frees a device's memory without reading it.
void free_on_device(Ceed ceed, const void* memory) {
  const OwnVector owner(ceed, 1);
  call(CeedVectorSetArray(owner.get(), CEED_MEM_DEVICE, CEED_OWN_POINTER,
                          static_cast<CeedScalar*>(const_cast<void*>(memory))));
}

// Takes a program's array as libCEED would, and gives it in the host's memory.
template <class Value>
std::shared_ptr<const Value> taken_to_host(Ceed ceed, const Value* array, std::size_t count,
                                           CeedMemType memory, CeedCopyMode mode) {
  const auto owning = [](auto* values) {
    return std::shared_ptr<const Value>(
        values, [](const Value* owned) { std::free(const_cast<Value*>(owned)); });
  };
  if (array == nullptr || (memory == CEED_MEM_HOST && mode == CEED_USE_POINTER))
    return {std::shared_ptr<void>(), array};
  if (memory == CEED_MEM_HOST && mode == CEED_OWN_POINTER) return owning(array);
  auto* const copy = static_cast<Value*>(std::malloc((count + 1) * sizeof(Value)));
  if (copy == nullptr) throw std::bad_alloc();
  auto taken = owning(copy);
  if (memory == CEED_MEM_HOST) {
#pragma omp parallel for if (count > 100000)
    for (std::size_t n = 0; n < count; ++n) copy[n] = array[n];
    return taken;
  }
  const Device& device = Adapter::of(ceed).device();
  device.copy(copy, array, count * sizeof(Value), Direction::to_host);
  device.synchronize();
  if (mode == CEED_OWN_POINTER) free_on_device(ceed, array);
  return taken;
}

// Holds a restriction's offsets, and libCEED's own restriction with them once that is needed.
class Deferred {
 public:
  Deferred(Ceed ceed, std::shared_ptr<const CeedInt> offsets) : offsets_(std::move(offsets)) {
    // A program may destroy its Ceed first, and libCEED asks that when it makes a restriction.
    call(CeedReferenceCopy(ceed, &ceed_));
  }
  Deferred(const Deferred&) = delete;
  Deferred& operator=(const Deferred&) = delete;
  ~Deferred() {
    CeedElemRestrictionDestroy(&made_);
    CeedDestroy(&ceed_);
  }

  static Deferred& of(CeedElemRestriction restriction) {
    Deferred* deferred = nullptr;
    call(CeedElemRestrictionGetData(restriction, static_cast<void*>(&deferred)));
    return *deferred;
  }

  [[nodiscard]] const CeedInt* offsets() const { return offsets_.get(); }

  CeedElemRestriction made_like(CeedElemRestriction model) {
    if (made_ != nullptr) return made_;
    Adapter::of(ceed_).leaves_next_restriction = true;
    call(CeedElemRestrictionCreate(ceed_, get(CeedElemRestrictionGetNumElements, model),
                                   get(CeedElemRestrictionGetElementSize, model),
                                   get(CeedElemRestrictionGetNumComponents, model),
                                   get(CeedElemRestrictionGetCompStride, model),
                                   get(CeedElemRestrictionGetLVectorSize, model), CEED_MEM_HOST,
                                   CEED_USE_POINTER, offsets(), &made_));
    return made_;
  }

 private:
  std::shared_ptr<const CeedInt> offsets_;
  Ceed ceed_ = nullptr;
  CeedElemRestriction made_ = nullptr;
};

// Calls one of libCEED's functions on its own restriction.
template <auto function, class... Rest>
int passed_on(CeedElemRestriction restriction, Rest... rest) {
  return guarded(maker_of(restriction), [&] {
    call(function(Deferred::of(restriction).made_like(restriction), rest...));
  });
}

// The offsets on the device stay where they are, so the access to them can end at once.
int lend_offsets(CeedElemRestriction restriction, CeedMemType memory, const CeedInt** offsets) {
  return guarded(maker_of(restriction), [&] {
    *offsets = Deferred::of(restriction).offsets();
    if (memory == CEED_MEM_HOST) return;
    CeedElemRestriction made = Deferred::of(restriction).made_like(restriction);
    call(CeedElemRestrictionGetOffsets(made, memory, offsets));
    const CeedInt* lent = *offsets;
    call(CeedElemRestrictionRestoreOffsets(made, &lent));
  });
}

int destroy_deferred(CeedElemRestriction restriction) {
  return guarded(nullptr, [&] { delete &Deferred::of(restriction); });
}

// A back end lays out the elements' values in the same way for strides, which take no tables.
void copy_backends_layout(Ceed ceed, CeedElemRestriction restriction) {
  const CeedInt elements = get(CeedElemRestrictionGetNumElements, restriction);
  const CeedInt points = get(CeedElemRestrictionGetElementSize, restriction);
  const CeedInt components = get(CeedElemRestrictionGetNumComponents, restriction);
  CeedElemRestriction strided = nullptr;
  call(CeedElemRestrictionCreateStrided(ceed, elements, points, components,
                                        CeedSize{elements} * points * components,
                                        CEED_STRIDES_BACKEND, &strided));
  std::array<CeedInt, 3> layout = layout_of_elements(strided);
  call(CeedElemRestrictionDestroy(&strided));
  call(CeedElemRestrictionSetELayout(restriction, layout.data()));
}

void defer(Ceed ceed, CeedElemRestriction restriction, std::shared_ptr<const CeedInt> offsets) {
  copy_backends_layout(ceed, restriction);
  const auto set = [&](const char* name, auto* function) {
    set_function(ceed, "ElemRestriction", restriction, name, function);
  };
  call(CeedElemRestrictionSetData(restriction, new Deferred(ceed, std::move(offsets))));
  set("Destroy", destroy_deferred);
  set("GetOffsets", lend_offsets);
  for (const char* name : {"Apply", "ApplyUnsigned", "ApplyUnoriented"})
    set(name, passed_on<CeedElemRestrictionApply, CeedTransposeMode, CeedVector, CeedVector,
                        CeedRequest*>);
  set("ApplyBlock", passed_on<CeedElemRestrictionApplyBlock, CeedInt, CeedTransposeMode, CeedVector,
                              CeedVector, CeedRequest*>);
}

int create_restriction(CeedMemType memory, CeedCopyMode mode, const CeedInt* offsets,
                       const bool* signs, const CeedInt8* orientations,
                       CeedElemRestriction restriction) {
  Ceed ceed = borrow(CeedGetParent, maker_of(restriction), CeedDestroy);
  return guarded(ceed, [&] {
    Adapter& adapter = Adapter::of(ceed);
    auto* const create =
        reinterpret_cast<decltype(&create_restriction)>(adapter.creates_restrictions);
    const auto count =
        static_cast<std::size_t>(get(CeedElemRestrictionGetNumElements, restriction)) *
        get(CeedElemRestrictionGetElementSize, restriction);
    const auto taken = [&](const auto* array, std::size_t length) {
      return taken_to_host(ceed, array, length, memory, mode);
    };
    if (!std::exchange(adapter.leaves_next_restriction, false) &&
        get(CeedElemRestrictionGetType, restriction) == CEED_RESTRICTION_STANDARD) {
      defer(ceed, restriction, taken(offsets, count));
    } else if (memory == CEED_MEM_HOST) {
      call(create(memory, mode, offsets, signs, orientations, restriction));
    } else {
      call(create(CEED_MEM_HOST, CEED_COPY_VALUES, taken(offsets, count).get(),
                  taken(signs, count).get(), taken(orientations, 3 * count).get(), restriction));
    }
  });
}

}  // namespace

void take_over_restrictions(Ceed ceed) {
  Ceed maker = ceed;
  while (function_of(maker, creates_restrictions) == nullptr)
    maker = borrow(CeedGetDelegate, maker, CeedDestroy);
  Adapter::of(ceed).creates_restrictions = function_of(maker, creates_restrictions);
  set_function(maker, "Ceed", maker, creates_restrictions, create_restriction);
}

}  // namespace semtune::ceed
