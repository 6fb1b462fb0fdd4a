# This builds the examples as a part of semtune, or by themselves against an installed one.
cmake_minimum_required(VERSION 3.22)
if(NOT TARGET semtune::semtune)
  project(semtune_examples C CXX)
  find_package(semtune REQUIRED)
endif()

foreach(source ax_helm.cpp cg_update.cpp diffusion.cpp elasticity.cpp kernel/blur.cpp own_operator.c
               poisson.cpp)
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE semtune::semtune)
  set_target_properties(example_${name} PROPERTIES CXX_STANDARD 17 C_STANDARD 99)
endforeach()

if(TARGET semtune::mpi)
  add_executable(example_multigrid multigrid/main.cpp)
  target_link_libraries(example_multigrid PRIVATE semtune::mpi)
  set_target_properties(example_multigrid PROPERTIES CXX_STANDARD 17)
endif()

if(TARGET semtune::fortran AND CMAKE_Fortran_COMPILER_LOADED)
  add_executable(example_fortran fortran.f90)
  add_executable(example_own_operator_fortran own_operator.f90)
  add_executable(example_gather_scatter_fortran gather_scatter.f90)
  target_link_libraries(example_fortran PRIVATE semtune::fortran)
  target_link_libraries(example_own_operator_fortran PRIVATE semtune::fortran)
  target_link_libraries(example_gather_scatter_fortran PRIVATE semtune::fortran)
endif()
