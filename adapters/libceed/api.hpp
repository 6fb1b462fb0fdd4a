// Calls libCEED from C++, and hides what differs between its release 0.12 and later ones.
#pragma once

#include <ceed.h>
#include <ceed/backend.h>

#include <array>
#include <semtune/semtune.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace semtune::ceed {

constexpr bool is_release_0_12 =
    CEED_VERSION_RELEASE && CEED_VERSION_MAJOR == 0 && CEED_VERSION_MINOR == 12;
constexpr Precision precision = sizeof(CeedScalar) == 8 ? Precision::f64 : Precision::f32;

// Carries the code of an error that libCEED has already given to its handler.
struct Reported : std::exception {
  explicit Reported(int error) : code(error) {}
  int code;
};

// Says why an operator is not one for semtune. It ends the sentence "left to libCEED, since".
struct Unsuited : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void call(int code) {
  if (code != CEED_ERROR_SUCCESS) throw Reported(code);
}

// Calls a getter for a plain value.
template <class Object, class Value>
Value get(int (*getter)(Object, Value*), Object object) {
  Value value;
  call(getter(object, &value));
  return value;
}

// Calls a getter for an object, which then lives as long as its owner does. After 0.12 a getter
// hands over a reference, which this gives back.
template <class Owner, class Object>
Object borrow(int (*getter)(Owner, Object*), Owner owner, int (*release)(Object*)) {
  const Object object = get(getter, owner);
  if (Object reference = object; !is_release_0_12 && object != nullptr) call(release(&reference));
  return object;
}

// Calls a getter for a name, which is not constant in 0.12.
template <class Object, class Text>
std::string text_from(int (*getter)(Object, Text*), Object object) {
  const char* text = get(getter, object);
  return text != nullptr ? text : "";
}

template <class Function>
void set_function(Ceed ceed, const char* type, void* object, const char* name, Function* function) {
  // A function of no parameters may be cast to any other.
  auto* const untyped = reinterpret_cast<void (*)()>(function);
#if CEED_VERSION_GE(0, 13, 0)
  call(CeedSetBackendFunctionImpl(ceed, type, object, name, untyped));
#else
  call(CeedSetBackendFunction(ceed, type, object, name, reinterpret_cast<int (*)()>(untyped)));
#endif
}

// Gives a function that has been set on a Ceed, or null.
void* function_of(Ceed ceed, const char* name);

// Throws unless the program's libCEED is the one that this library was built for.
void require_own_release();

// The resource makes all objects but operators, and runs the operators that semtune does not.
void delegate_to(Ceed ceed, const std::string& resource);

std::span<CeedOperator> parts_of(CeedOperator composite);

// Holds the distances in values to the next point or node, component and element.
struct Strides {
  std::int64_t point, component, element;
  bool operator==(const Strides&) const = default;
};

Strides strides_of(CeedElemRestriction strided);

// The same three, in the vector that a restriction gives.
std::array<CeedInt, 3> layout_of_elements(CeedElemRestriction restriction);

// Holds what a program has given to libCEED's run-time compiler.
struct CompilerSettings {
  std::vector<std::string> folders;
  std::vector<std::string> defines;  // each is NAME or NAME=value
};

CompilerSettings compiler_settings_of(Ceed ceed);

// It is empty if there is no such file, which is no error to a program that runs on the CPU.
std::string source_path_of(CeedQFunction function);

inline bool is_vector(CeedVector vector) {
  return vector != nullptr && vector != CEED_VECTOR_NONE && vector != CEED_VECTOR_ACTIVE;
}

}  // namespace semtune::ceed
