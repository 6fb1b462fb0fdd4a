// The C++ wrapper of semtune_mpi.h.
#ifndef SEMTUNE_SEMTUNE_MPI_HPP
#define SEMTUNE_SEMTUNE_MPI_HPP

#include <semtune/semtune_mpi.h>

#include <semtune/semtune.hpp>

namespace semtune::mpi {

inline Plan tune_or_load(MPI_Comm comm, int lx, const Options& options = {}) {
  semtune_plan* plan = nullptr;
  detail::check(semtune_mpi_tune_or_load(comm, lx, options.get(), &plan));
  return Plan(plan);
}

}  // namespace semtune::mpi

#endif
