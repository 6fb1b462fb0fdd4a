find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(spdlog 1.9 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(MPI QUIET COMPONENTS C)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# A wheel goes to systems that lack libspdlog and libfmt, so it takes both from their headers. A
# distribution's spdlog names libfmt even then, which the linker is told to leave out.
add_library(semtune_spdlog INTERFACE)
if(SKBUILD)
  target_link_libraries(semtune_spdlog INTERFACE spdlog::spdlog_header_only)
  target_compile_definitions(semtune_spdlog INTERFACE FMT_HEADER_ONLY=1)
  target_link_options(semtune_spdlog INTERFACE LINKER:--as-needed)
else()
  target_link_libraries(semtune_spdlog INTERFACE spdlog::spdlog)
endif()

# A binding needs only its vendor's headers: the libraries are looked for at run time.
set(rocm_roots ENV ROCM_PATH ENV HIP_PATH /opt/rocm)
find_path(HIP_INCLUDE_DIR hip/hiprtc.h PATHS ${rocm_roots} PATH_SUFFIXES include)
find_path(COMGR_INCLUDE_DIR amd_comgr.h PATHS ${rocm_roots}
          PATH_SUFFIXES include/amd_comgr amd_comgr include)
find_path(CUDA_INCLUDE_DIR nvrtc.h PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda
          PATH_SUFFIXES include)
find_path(CEED_INCLUDE_DIR ceed/backend.h HINTS ${CEED_DIR} ENV CEED_DIR PATH_SUFFIXES include)
find_library(CEED_LIBRARY libceed.so HINTS ${CEED_DIR} ENV CEED_DIR PATH_SUFFIXES lib)

# Settles SEMTUNE_<name> as ON or OFF. AUTO builds the part if all the variables after `needs` are
# true, and ON is an error if one is not.
function(optional_part name description needs)
  set(SEMTUNE_${name} AUTO CACHE STRING "${description}: AUTO, ON or OFF")
  set_property(CACHE SEMTUNE_${name} PROPERTY STRINGS AUTO ON OFF)
  string(TOUPPER "${SEMTUNE_${name}}" asked)
  set(found ON)
  foreach(variable ${ARGN})
    if(NOT ${variable})
      set(found OFF)
    endif()
  endforeach()
  if(NOT asked)
    set(found OFF)
  elseif(NOT found AND NOT asked STREQUAL "AUTO")
    message(FATAL_ERROR "SEMTUNE_${name} is ${asked}, but it needs ${needs}. "
                        "Install that, or set SEMTUNE_${name} to AUTO or OFF.")
  endif()
  set(SEMTUNE_${name} ${found} PARENT_SCOPE)
endfunction()

optional_part(HIP "Build the HIP binding" "the headers hip/hiprtc.h and amd_comgr.h (see ROCM_PATH)"
              HIP_INCLUDE_DIR COMGR_INCLUDE_DIR)
optional_part(CUDA "Build the CUDA binding" "the header nvrtc.h (see CUDA_HOME)" CUDA_INCLUDE_DIR)
optional_part(MPI "Build the MPI library" "an MPI for C" MPI_C_FOUND)
optional_part(CEED "Build the back end for libCEED" "libceed.so and its headers (see CEED_DIR)"
              CEED_INCLUDE_DIR CEED_LIBRARY)

# A parent project decides for itself whether it has Fortran, unless it asks for the module.
if(PROJECT_IS_TOP_LEVEL OR (SEMTUNE_FORTRAN AND NOT SEMTUNE_FORTRAN STREQUAL "AUTO"))
  # CMake remembers that it found none, and would miss a compiler that was installed since.
  if(NOT CMAKE_Fortran_COMPILER)
    unset(CMAKE_Fortran_COMPILER CACHE)
  endif()
  include(CheckLanguage)
  check_language(Fortran)
endif()
optional_part(FORTRAN "Build the Fortran module" "a Fortran compiler" CMAKE_Fortran_COMPILER)
if(SEMTUNE_FORTRAN)
  enable_language(Fortran)
endif()
message(STATUS "semtune back ends: HIP ${SEMTUNE_HIP}, CUDA ${SEMTUNE_CUDA}, CPU ON; "
               "MPI ${SEMTUNE_MPI}, Fortran ${SEMTUNE_FORTRAN}, libCEED ${SEMTUNE_CEED}")

add_library(semtune_vendor_headers INTERFACE)
if(SEMTUNE_HIP)
  target_include_directories(semtune_vendor_headers SYSTEM INTERFACE ${HIP_INCLUDE_DIR}
                                                                     ${COMGR_INCLUDE_DIR})
  target_compile_definitions(semtune_vendor_headers INTERFACE __HIP_PLATFORM_AMD__)
endif()
if(SEMTUNE_CUDA)
  target_include_directories(semtune_vendor_headers SYSTEM INTERFACE ${CUDA_INCLUDE_DIR})
endif()
