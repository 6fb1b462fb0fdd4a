# Stand-ins for libamdhip64 and libhiprtc, which run the real kernel source on the CPU.
find_package(Boost REQUIRED CONFIG COMPONENTS context)

add_library(hip_on_cpu MODULE machine.cpp module.cpp runtime.cpp scheduler.cpp)
add_library(hiprtc_on_cpu MODULE hiprtc.cpp)
target_link_libraries(hip_on_cpu PRIVATE Boost::context)
# Unoptimised or instrumented, switching fibers takes most of a test's time. AddressSanitizer still
# sees the stand-in's allocations and copies, which go through the C library.
target_compile_options(hip_on_cpu PRIVATE -O2 -fno-sanitize=address,undefined)
target_compile_options(hiprtc_on_cpu PRIVATE -O0 -fno-sanitize=all)
target_compile_definitions(
  hiprtc_on_cpu PRIVATE HOST_COMPILER="${compile_once}"
                        DEVICE_HEADER="${CMAKE_CURRENT_SOURCE_DIR}/device.hpp"
                        OWN_KERNELS_HEADER="${CMAKE_CURRENT_SOURCE_DIR}/own_kernels.hpp")
foreach(library hip_on_cpu hiprtc_on_cpu)
  target_link_libraries(${library} PRIVATE semtune_core)
  target_link_options(${library} PRIVATE LINKER:--exclude-libs=ALL)
  set_target_properties(${library} PROPERTIES CXX_VISIBILITY_PRESET default
                                              LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
