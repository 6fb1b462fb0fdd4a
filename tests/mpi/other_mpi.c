/* Stands in for an MPI of the other family than this build's, as far as its name goes. */
#include <mpi.h>
#include <stdio.h>

int MPI_Get_library_version(char* version, int* resultlen) {
#ifdef OPEN_MPI
  const char* name = "MPICH Version:\t4.0.2\nMPICH Release date:";
#else
  const char* name = "Open MPI v4.1.4, package:";
#endif
  *resultlen = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "%s", name);
  return MPI_SUCCESS;
}
