#pragma once

#include <string>

namespace semtune::mpi {

// Names both, if the process has an MPI that does not fit the one that this library was built with.
// Otherwise it is empty.
std::string mismatch();

}  // namespace semtune::mpi
