// What a user's own kernel needs beyond device.hpp. It has any parameters, and the runtime finds it
// by its name.
#pragma once

#include "device.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are HIP's.
#undef __global__
#define __global__ __attribute__((visibility("default")))
#define __constant__ __attribute__((visibility("default"), section(".data")))
#define __host__
#define __forceinline__ inline
#define blockDim (hip_on_cpu::services->block_size)
#define warpSize HIP_ON_CPU_WAVE_SIZE

// A source's `extern __shared__ T name[]` becomes this.
#define HIP_ON_CPU_DYNAMIC(Type, name) \
  Type* const name = reinterpret_cast<Type*>(hip_on_cpu::dynamic_lds)

template <class Number>
Number min(Number one, Number other) {
  return other < one ? other : one;
}
template <class Number>
Number max(Number one, Number other) {
  return one < other ? other : one;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace hip_on_cpu {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): kernels have no library.
alignas(16) static char dynamic_lds[8192];

template <auto kernel, class... Values>
void call_with(void (* /*rest*/)(), void* const* /*addresses*/, Values... values) {
  kernel(values...);
}

template <auto kernel, class Next, class... Rest, class... Values>
void call_with(void (* /*rest*/)(Next, Rest...), void* const* addresses, Values... values) {
  call_with<kernel>(static_cast<void (*)(Rest...)>(nullptr), addresses + 1, values...,
                    *static_cast<Next*>(*addresses));
}

template <auto kernel, class... Types>
constexpr Entry entry_of(const char* arch, void (* /*address*/)(Types...)) {
  const auto run = [](const Services* given, const void* addresses) {
    services = given;
    call_with<kernel>(kernel, static_cast<void* const*>(addresses));
  };
  return {arch, 0, __bss_start, _end, run, sizeof...(Types), {sizeof(Types)...}};
}

template <auto symbol, class Type>
constexpr Entry entry_of(const char* arch, Type* /*address*/) {
  return {arch, sizeof(Type)};
}

}  // namespace hip_on_cpu

#define SEMTUNE_ENTRY(number, ...)                                            \
  extern "C" {                                                                \
  __global__ void* semtune_entry_##number = (void*)&__VA_ARGS__;              \
  __global__ hip_on_cpu::Entry hip_on_cpu_entry_##number =                    \
      hip_on_cpu::entry_of<&__VA_ARGS__>(HIP_ON_CPU_ARCH_NAME, &__VA_ARGS__); \
  }
