# A user's project that asks for MPI. KIND is COMPONENTS or OPTIONAL_COMPONENTS.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES C)

find_package(semtune REQUIRED ${KIND} mpi)
message(STATUS "semtune was found, with MPI: ${semtune_mpi_FOUND}")
