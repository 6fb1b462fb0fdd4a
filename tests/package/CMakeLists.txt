# A user's project, around copies of the examples. With -DSEMTUNE_GIT=URL it fetches semtune.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES C CXX Fortran)

if(SEMTUNE_GIT)
  include(FetchContent)
  FetchContent_Declare(semtune GIT_REPOSITORY ${SEMTUNE_GIT} GIT_TAG ${SEMTUNE_COMMIT})
  FetchContent_MakeAvailable(semtune)
else()
  find_package(semtune 0.1 REQUIRED COMPONENTS fortran mpi neko_f64)
endif()

add_executable(in_c own_operator.c)
add_executable(in_cpp ax_helm.cpp)
add_executable(in_fortran fortran.f90)
target_link_libraries(in_c PRIVATE semtune::semtune)
target_link_libraries(in_cpp PRIVATE semtune::semtune semtune::mpi)
target_link_libraries(in_fortran PRIVATE semtune::fortran)
target_compile_features(in_cpp PRIVATE cxx_std_17)

# In this order, a linker that drops unused libraries has not yet seen a use for the first.
find_package(MPI REQUIRED COMPONENTS Fortran)
add_executable(collective collective.f90)
target_link_options(collective PRIVATE LINKER:--as-needed)
target_link_libraries(collective PRIVATE semtune::mpi semtune::fortran MPI::MPI_Fortran)
