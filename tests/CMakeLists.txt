find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp */*_test.cpp)
add_executable(semtune_tests ${sources})
target_include_directories(semtune_tests PRIVATE .)
target_link_libraries(semtune_tests PRIVATE semtune semtune_core Catch2::Catch2 ${CMAKE_DL_LIBS})
target_compile_definitions(
  semtune_tests
  PRIVATE CATCH_MAJOR=${Catch2_VERSION_MAJOR} SOURCE_DIR="${PROJECT_SOURCE_DIR}"
          SEMTUNE_PROGRAM="$<TARGET_FILE:semtune_cli>"
          STAND_IN_DIR="${CMAKE_CURRENT_BINARY_DIR}/hip_on_cpu")
# Optimising the tests takes longer than running them.
target_compile_options(semtune_tests PRIVATE -O0)
target_precompile_headers(semtune_tests PRIVATE support/catch.hpp <nlohmann/json.hpp>
                          <spdlog/fmt/fmt.h> <valarray>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(semtune_tests semtune_cli)

if(SEMTUNE_HIP)
  add_subdirectory(hip_on_cpu)
  add_dependencies(semtune_tests hip_on_cpu hiprtc_on_cpu)
endif()

set(properties SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 1200)
catch_discover_tests(semtune_tests TEST_SPEC "~[thorough]~[gpu]" PROPERTIES ${properties})
catch_discover_tests(semtune_tests TEST_SPEC "[thorough]" PROPERTIES ${properties} LABELS thorough)
catch_discover_tests(semtune_tests TEST_SPEC "[gpu]" PROPERTIES ${properties} LABELS gpu)
