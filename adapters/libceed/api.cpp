#include "libceed/api.hpp"

#include <algorithm>
#include <array>

#include "common/failure.hpp"

namespace semtune::ceed {

// libCEED has only a setter, which writes at an offset from any address. That shows the offset.
void* function_of(Ceed ceed, const char* name) {
  std::array<void*, 1024> slots{};
  set_function(ceed, "Ceed", static_cast<void*>(slots.data()), name, function_of);
  const auto slot = std::ranges::find_if(slots, [](void* set) { return set != nullptr; });
  return reinterpret_cast<void* const*>(ceed)[slot - slots.begin()];
}

void require_own_release() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  bool is_release = false;
  CeedScalarType scalar{};
  call(CeedGetVersion(&major, &minor, &patch, &is_release));
  call(CeedGetScalarType(&scalar));
  const auto spelt = [](int first, int second, bool released, CeedScalarType type) {
    return fmt::format("{}.{}{} in {}", first, second, released ? "" : "+development",
                       type == CEED_SCALAR_FP64 ? "f64" : "f32");
  };
  const std::string own =
      spelt(CEED_VERSION_MAJOR, CEED_VERSION_MINOR, CEED_VERSION_RELEASE, CEED_SCALAR_TYPE);
  if (const std::string found = spelt(major, minor, is_release, scalar); found != own) {
    adapter::fail(SEMTUNE_RUNTIME_ERROR,
                  "libsemtune_ceed was built for libCEED {}, but the program uses {}", own, found);
  }
}

void delegate_to(Ceed ceed, const std::string& resource) {
  Ceed delegate = nullptr;
  call(CeedInit(resource.c_str(), &delegate));
  call(CeedSetDelegate(ceed, delegate));
#if CEED_VERSION_GE(0, 13, 0)
  call(CeedSetOperatorFallbackCeed(ceed, delegate));
  call(CeedDestroy(&delegate));
#else
  call(CeedSetOperatorFallbackResource(ceed, resource.c_str()));
#endif
}

std::span<CeedOperator> parts_of(CeedOperator composite) {
#if CEED_VERSION_GE(0, 13, 0)
  const std::size_t count = get(CeedOperatorCompositeGetNumSub, composite);
  return {get(CeedOperatorCompositeGetSubList, composite), count};
#else
  const std::size_t count = get(CeedCompositeOperatorGetNumSub, composite);
  return {get(CeedCompositeOperatorGetSubList, composite), count};
#endif
}

Strides strides_of(CeedElemRestriction strided) {
  CeedInt given[3] = {};  // NOLINT(modernize-avoid-c-arrays): 0.12 takes a pointer to one
#if CEED_VERSION_GE(0, 13, 0)
  call(CeedElemRestrictionGetLLayout(strided, given));
#else
  const bool are_backends = get(CeedElemRestrictionHasBackendStrides, strided);
  call((are_backends ? CeedElemRestrictionGetELayout : CeedElemRestrictionGetStrides)(strided,
                                                                                      &given));
#endif
  return {.point = given[0], .component = given[1], .element = given[2]};
}

std::array<CeedInt, 3> layout_of_elements(CeedElemRestriction restriction) {
  CeedInt given[3] = {};  // NOLINT(modernize-avoid-c-arrays): 0.12 takes a pointer to one
#if CEED_VERSION_GE(0, 13, 0)
  call(CeedElemRestrictionGetELayout(restriction, given));
#else
  call(CeedElemRestrictionGetELayout(restriction, &given));
#endif
  return std::to_array(given);
}

CompilerSettings compiler_settings_of([[maybe_unused]] Ceed ceed) {
  CompilerSettings settings;
#if CEED_VERSION_GE(0, 13, 0)
  CeedInt count = 0;
  const char** texts = nullptr;
  call(CeedGetJitSourceRoots(ceed, &count, &texts));
  settings.folders.assign(texts, texts + count);
  call(CeedRestoreJitSourceRoots(ceed, &texts));
  call(CeedGetJitDefines(ceed, &count, &texts));
  settings.defines.assign(texts, texts + count);
  call(CeedRestoreJitDefines(ceed, &texts));
#endif
  return settings;
}

std::string source_path_of(CeedQFunction function) {
  Ceed ceed = borrow(CeedQFunctionGetCeed, function, CeedDestroy);
  // The usual handler would end the program.
  auto* const handler = reinterpret_cast<CeedErrorHandler>(function_of(ceed, "Error"));
  set_function(ceed, "Ceed", ceed, "Error", CeedErrorReturn);
  std::string path;
  try {
    path = text_from(CeedQFunctionGetSourcePath, function);
  } catch (const Reported&) {
#if CEED_VERSION_GE(0, 13, 0)
    // The failed call has kept its access to the folders, with which the Ceed cannot be destroyed,
    // and a reference.
    const char** folders = nullptr;
    CeedRestoreJitSourceRoots(ceed, &folders);
    Ceed reference = ceed;
    CeedDestroy(&reference);
#endif
    path.clear();
  }
  set_function(ceed, "Ceed", ceed, "Error", handler);
  return path;
}

}  // namespace semtune::ceed
