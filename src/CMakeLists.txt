function(sources_in variable)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  if(NOT SEMTUNE_HIP)
    list(FILTER files EXCLUDE REGEX "/(hip|hiprtc|comgr)\\.cpp$")
  endif()
  if(NOT SEMTUNE_CUDA)
    list(FILTER files EXCLUDE REGEX "/(cuda|nvrtc)\\.cpp$")
  endif()
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.h
     ${PROJECT_SOURCE_DIR}/kernels/*.txt)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
add_custom_command(
  OUTPUT kernel_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/kernels -DOUTPUT=kernel_files.cpp -P ${embed}
  DEPENDS ${kernels} ${embed}
  VERBATIM)

# Everything behind the two front ends. The library exports none of it.
sources_in(core support model runtime jit device measure cache kinds kinds/* kinds/*/families space
           verify tuner request_file first_run report)
add_library(semtune_core STATIC ${core} kernel_files.cpp)
target_include_directories(semtune_core PUBLIC . ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/kernels)
target_include_directories(semtune_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(
  semtune_core
  PUBLIC SEMTUNE_VERSION="${PROJECT_VERSION}" SEMTUNE_WITH_HIP=$<BOOL:${SEMTUNE_HIP}>
         SEMTUNE_WITH_CUDA=$<BOOL:${SEMTUNE_CUDA}>
  PRIVATE SEMTUNE_WORKER_FROM_LIB="${SEMTUNE_WORKER_FROM_LIB}"
          SEMTUNE_WORKER_FROM_BIN="${SEMTUNE_WORKER_FROM_BIN}"
          SEMTUNE_CUDA_LIB_DIR="$<$<BOOL:${SEMTUNE_CUDA}>:${CUDA_INCLUDE_DIR}/../lib64>")
target_link_libraries(
  semtune_core
  PUBLIC semtune_spdlog nlohmann_json::nlohmann_json semtune_vendor_headers
  PRIVATE OpenMP::OpenMP_CXX Threads::Threads ${CMAKE_DL_LIBS})

if(SEMTUNE_UNITS GREATER 1 OR NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(semtune_core PRIVATE <algorithm> <filesystem> <functional> <map>
                            <nlohmann/json.hpp> <spdlog/fmt/fmt.h>)
endif()
semtune_unite_by_folder(semtune_core kernel_files)

# The program links these too, since the adapter that reads its case files calls them.
sources_in(api api)
add_library(semtune_api OBJECT ${api})
target_link_libraries(semtune_api PUBLIC semtune_core)

add_library(semtune SHARED)
add_library(semtune::semtune ALIAS semtune)
target_link_libraries(semtune PRIVATE semtune_api)
target_include_directories(semtune INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set(exports LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
target_link_options(semtune PRIVATE ${exports} LINKER:-z,nodelete)
set_target_properties(semtune PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

if(SEMTUNE_MPI)
  sources_in(mpi mpi)
  add_library(semtune_mpi SHARED ${mpi})
  add_library(semtune::mpi ALIAS semtune_mpi)
  target_link_libraries(semtune_mpi PUBLIC semtune MPI::MPI_C PRIVATE ${CMAKE_DL_LIBS})
  # The C library of MPI is all that it needs, so mpi.h must not bring in the C++ bindings.
  target_compile_definitions(semtune_mpi PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  # The Fortran module that calls it is in a static library, which may come later on the link line.
  target_link_options(semtune_mpi PRIVATE ${exports}
                      INTERFACE LINKER:--push-state,--no-as-needed,$<TARGET_FILE:semtune::mpi>,--pop-state)
  set_target_properties(semtune_mpi PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME mpi)
endif()

if(SEMTUNE_FORTRAN)
  set(modules ${PROJECT_SOURCE_DIR}/include/semtune)
  add_library(semtune_fortran STATIC ${modules}/semtune.f90 ${modules}/semtune_mpi.f90)
  add_library(semtune::fortran ALIAS semtune_fortran)
  target_link_libraries(semtune_fortran PUBLIC semtune)
  target_include_directories(
    semtune_fortran INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/fortran>
                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}/semtune/fortran>)
  set_target_properties(semtune_fortran PROPERTIES EXPORT_NAME fortran
                                                   Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/fortran)
endif()

sources_in(worker jit/worker)
add_executable(semtune_worker ${worker})
target_link_libraries(semtune_worker PRIVATE semtune_core)
set_target_properties(semtune_worker PROPERTIES OUTPUT_NAME semtune-worker
                                                RUNTIME_OUTPUT_DIRECTORY ${SEMTUNE_BUILD_LIBEXEC})

sources_in(cli cli)
add_executable(semtune_cli ${cli})
target_link_libraries(semtune_cli PRIVATE semtune_api semtune_neko_case CLI11::CLI11)
semtune_unite_by_folder(semtune_cli neko_case)
# The program only parses and prints, and CLI11 takes long to optimise further.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
  target_compile_options(semtune_cli PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
set_target_properties(semtune_cli PROPERTIES OUTPUT_NAME semtune)

add_dependencies(semtune semtune_worker)
add_dependencies(semtune_cli semtune_worker)

if(SEMTUNE_PYTHON)
  add_subdirectory(python)
endif()
