find_package(Catch2 REQUIRED)
include(Catch)

set(SEMTUNE_TEST_KERNELS ${PROJECT_BINARY_DIR}/test-kernels
    CACHE PATH "Where the tests keep the kernels that they compile; builds may share it")
set(SEMTUNE_TEST_TAGS "" CACHE STRING "Narrows the ordinary tests by their tags, such as [threads]")
set(compile_once ${CMAKE_CURRENT_SOURCE_DIR}/support/compile-once)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp */*_test.cpp adapters/*/*_test.cpp
     kinds/*/*_test.cpp kinds/toy/toy_kind.cpp fuzz/parsers.cpp)
if(NOT SEMTUNE_CEED)
  list(FILTER sources EXCLUDE REGEX /adapters/libceed/)
endif()
# A build for ThreadSanitizer needs only the files with tests of threads, and none of the programs.
string(COMPARE EQUAL "${SEMTUNE_TEST_TAGS}" "[threads]" only_threads)
if(only_threads)
  foreach(source ${sources})
    file(STRINGS ${source} tagged REGEX "\"\\[threads\\]\"")
    if(NOT tagged AND source MATCHES "_test\\.cpp$|/fuzz/|/toy/")
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()
endif()
add_executable(semtune_tests ${sources})
target_include_directories(semtune_tests PRIVATE .)
target_link_libraries(semtune_tests PRIVATE semtune semtune_core semtune_adapter_common Catch2::Catch2 ${CMAKE_DL_LIBS})
target_link_libraries(semtune_tests PRIVATE semtune_neko_case)
target_compile_definitions(
  semtune_tests
  PRIVATE CATCH_MAJOR=${Catch2_VERSION_MAJOR} SOURCE_DIR="${PROJECT_SOURCE_DIR}"
          SEMTUNE_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/semtune"
          COMPILE_ONCE="${compile_once}" COMPILE_ONCE_FOLDER="${SEMTUNE_TEST_KERNELS}"
          STAND_IN_DIR="${CMAKE_CURRENT_BINARY_DIR}/hip_on_cpu")
# Optimising the tests takes longer than running them, and UBSan is for the library's code.
target_compile_options(semtune_tests PRIVATE -O0 -fno-sanitize=undefined)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  target_compile_definitions(semtune_tests PRIVATE WITH_ADDRESS_SANITIZER)
endif()
if(SEMTUNE_UNITS GREATER 1 OR NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(semtune_tests PRIVATE support/sandbox.hpp <valarray>)
endif()
set_source_files_properties(support/main.cpp fuzz/parsers.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
semtune_unite_by_folder(semtune_tests "/support/main\\.cpp$|/fuzz/parsers\\.cpp$")
if(NOT only_threads)
  add_dependencies(semtune_tests semtune_cli example_ax_helm example_blur example_cg_update example_diffusion
                   example_elasticity example_own_operator example_poisson)
endif()

add_executable(call_at_exit api/call_at_exit.c)
target_link_libraries(call_at_exit PRIVATE semtune)
add_dependencies(semtune_tests call_at_exit)

add_library(file_faults MODULE file_faults/preload.cpp)
target_compile_options(file_faults PRIVATE -fno-sanitize=all)
target_link_options(file_faults PRIVATE -fno-sanitize=all)
target_compile_definitions(semtune_tests PRIVATE FILE_FAULTS_LIBRARY="$<TARGET_FILE:file_faults>")
add_dependencies(semtune_tests file_faults)

if(SEMTUNE_MPI)
  add_executable(mpi_driver mpi/driver.cpp)
  target_link_libraries(mpi_driver PRIVATE semtune::mpi semtune_core)
  target_compile_options(mpi_driver PRIVATE -O0)
  add_executable(mpi_mesh_driver mpi/mesh_driver.cpp)
  target_include_directories(mpi_mesh_driver PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(mpi_mesh_driver PRIVATE semtune::mpi)
  target_compile_options(mpi_mesh_driver PRIVATE -O1)
  add_dependencies(semtune_tests mpi_mesh_driver)
  target_compile_definitions(semtune_tests PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}"
                                                   MPI_DRIVER="$<TARGET_FILE:mpi_driver>")
  add_library(other_mpi MODULE mpi/other_mpi.c)
  target_include_directories(other_mpi SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
  set_target_properties(other_mpi PROPERTIES C_VISIBILITY_PRESET default)
  list(JOIN MPI_C_LIBRARIES " " own_mpi)
  target_compile_definitions(semtune_tests PRIVATE OWN_MPI="${own_mpi}" OTHER_MPI="$<TARGET_FILE:other_mpi>")
  add_dependencies(semtune_tests mpi_driver other_mpi example_multigrid)
endif()

if(SEMTUNE_CEED AND NOT only_threads)
  target_link_libraries(semtune_tests PRIVATE semtune::ceed semtune_libceed)
endif()

if(TARGET semtune::neko_f64 AND NOT only_threads)
  add_subdirectory(adapters/neko)
endif()

target_compile_definitions(semtune_tests PRIVATE SEMTUNE_WITH_FORTRAN=$<BOOL:${SEMTUNE_FORTRAN}>)
if(SEMTUNE_FORTRAN AND NOT only_threads)
  foreach(program fortran_calls fortran_kernel)
    add_executable(${program} api/${program}.f90)
    target_link_libraries(${program} PRIVATE semtune::fortran)
  endforeach()
  add_dependencies(semtune_tests fortran_calls fortran_kernel example_fortran example_own_operator_fortran
                   example_gather_scatter_fortran)
endif()
if(SEMTUNE_FORTRAN AND SEMTUNE_MPI)
  find_package(MPI REQUIRED COMPONENTS Fortran)
  add_executable(mpi_fortran mpi/fortran.f90)
  # In this order, a linker that drops unused libraries has not yet seen a use for the first.
  target_link_options(mpi_fortran PRIVATE LINKER:--as-needed)
  target_link_libraries(mpi_fortran PRIVATE semtune::mpi semtune::fortran MPI::MPI_Fortran)
endif()

add_executable(kernel_units lint/kernel_units.cpp)
target_link_libraries(kernel_units PRIVATE semtune_api semtune_neko_case)
target_compile_options(kernel_units PRIVATE -O0)

# It needs Clang.
add_executable(fuzz_parsers EXCLUDE_FROM_ALL fuzz/target.cpp fuzz/parsers.cpp)
target_include_directories(fuzz_parsers PRIVATE .)
target_link_libraries(fuzz_parsers PRIVATE semtune_api semtune_neko_case)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)

if(SEMTUNE_HIP)
  add_subdirectory(hip_on_cpu)
  add_dependencies(semtune_tests hip_on_cpu hiprtc_on_cpu)
endif()

# Catch2 2 succeeds when a name matches no test, as happens to one that CMake splits at a semicolon.
set(properties SKIP_REGULAR_EXPRESSION "SKIPPED:" FAIL_REGULAR_EXPRESSION "No.test.cases.matched"
               TIMEOUT 1200)
catch_discover_tests(semtune_tests TEST_SPEC "~[thorough]~[gpu]${SEMTUNE_TEST_TAGS}" PROPERTIES ${properties})
catch_discover_tests(semtune_tests TEST_SPEC "[thorough]" PROPERTIES ${properties} LABELS thorough)
catch_discover_tests(semtune_tests TEST_SPEC "[gpu]" PROPERTIES ${properties} LABELS gpu)
