// This goes ahead of a user's own kernel. It has what the run-time compilers lack of the usual
// headers, and the templates with which the kernel's parameters are held to its description.
#pragma once

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using): the names are standard.
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef long ptrdiff_t;
typedef unsigned long size_t;
// NOLINTEND(readability-identifier-naming, modernize-use-using)

// NOLINTBEGIN(cert-dcl58-cpp, bugprone-std-namespace-modification): there is no standard library.
namespace std {
using ::int16_t;
using ::int32_t;
using ::int64_t;
using ::int8_t;
using ::ptrdiff_t;
using ::size_t;
using ::uint16_t;
using ::uint32_t;
using ::uint64_t;
using ::uint8_t;
}  // namespace std
// NOLINTEND(cert-dcl58-cpp, bugprone-std-namespace-modification)

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#ifndef FLT_MAX
#define FLT_MAX 0x1.fffffep127F
#define FLT_MIN 0x1p-126F
#define FLT_EPSILON 0x1p-23F
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#endif
#ifndef INT_MAX
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#endif
#ifndef INFINITY
#define INFINITY (__builtin_huge_valf())
#endif

namespace semtune_check {

// Says what a type is: 'f' for a real number, 'i' for an integer, and '?' for any other.
template <class Type>
constexpr char sort_of = '?';
template <class Type>
constexpr char sort_of<const Type> = sort_of<Type>;
#define SEMTUNE_SORT(Type, sort) \
  template <>                    \
  constexpr char sort_of<Type> = sort;
// clang-format off
SEMTUNE_SORT(float, 'f') SEMTUNE_SORT(double, 'f') SEMTUNE_SORT(bool, 'i') SEMTUNE_SORT(char, 'i')
SEMTUNE_SORT(int8_t, 'i') SEMTUNE_SORT(uint8_t, 'i') SEMTUNE_SORT(int16_t, 'i')
SEMTUNE_SORT(uint16_t, 'i') SEMTUNE_SORT(int32_t, 'i') SEMTUNE_SORT(uint32_t, 'i')
SEMTUNE_SORT(int64_t, 'i') SEMTUNE_SORT(uint64_t, 'i') SEMTUNE_SORT(long, 'i')
SEMTUNE_SORT(unsigned long, 'i')

// Tests a parameter's type against an argument, whose sort is '?' if it is a struct.
template <class Type>
struct Parameter {
  // clang-format on
  static constexpr bool takes(bool is_array, char sort, int bytes) {
    return !is_array && sizeof(Type) == bytes && (sort_of<Type> == '?' || sort_of<Type> == sort);
  }
};

// A pointer to a vector type, or to a struct, may read an array of any type.
template <class Type>
struct Parameter<Type*> {
  static constexpr bool takes(bool is_array, char sort, int bytes) {
    if constexpr (sort_of<Type> == '?') {
      return is_array;
    } else {
      return is_array && Parameter<Type>::takes(false, sort, bytes);
    }
  }
};

// Stands for a kernel's parameters. One that is missing takes anything, since the count reports it.
// The members have a prefix, since they are used where the knobs are macros.
template <class... Types>
struct Parameters {
  static constexpr int semtune_count = sizeof...(Types);
  static constexpr bool semtune_takes(int place, bool is_array, char sort, int bytes) {
    int here = 0;
    return ((here++ != place || Parameter<Types>::takes(is_array, sort, bytes)) && ...);
  }
};

template <class... Types>
Parameters<Types...> parameters_of(void (*kernel)(Types...));

}  // namespace semtune_check

// The description's names are C++, and the runtime wants the linker's. NVRTC tells those. Most
// releases of hipRTC do so only for one spelling of a template's arguments, so there they are read
// from the relocations of these pointers.
#if defined(SEMTUNE_AMD) && !defined(SEMTUNE_ENTRY)
#define SEMTUNE_ENTRY(number, ...)                                                         \
  extern "C" {                                                                             \
  __attribute__((__used__)) __device__ void* semtune_entry_##number = (void*)&__VA_ARGS__; \
  }
#elif !defined(SEMTUNE_ENTRY)
#define SEMTUNE_ENTRY(number, ...)
#endif
