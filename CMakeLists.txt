cmake_minimum_required(VERSION 3.22)
project(semtune VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Run-time tuned kernels for spectral-element solvers")

option(SEMTUNE_TESTS "Build the tests, the examples and the benchmarks" OFF)
option(SEMTUNE_PYTHON "Build the Python extension, as pip does" OFF)
option(SEMTUNE_WERROR "Make the compiler's warnings errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Designated initialisers leave members to their defaults on purpose.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-Wall;-Wextra;-std=f2018>"
  "$<$<BOOL:${SEMTUNE_WERROR}>:-Werror>")

include(cmake/Layout.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Notices.cmake)
include(cmake/Unity.cmake)
add_subdirectory(src)
add_subdirectory(adapters)
include(cmake/Install.cmake)

if(SEMTUNE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
