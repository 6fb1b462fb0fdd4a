/* semtune for MPI jobs: one decision for each kind of device. Link with libsemtune_mpi. */
#ifndef SEMTUNE_SEMTUNE_MPI_H
#define SEMTUNE_SEMTUNE_MPI_H

#include <mpi.h>
#include <semtune/semtune.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Collective. Of the ranks that have one kind of device, the first loads or tunes, for the largest
 * `elements` among them; the others sleep, get its plan, and touch no file. If any rank fails, all
 * return its status and its message, and none has a plan. */
SEMTUNE_API semtune_status semtune_mpi_tune_or_load(MPI_Comm comm, int lx,
                                                    const semtune_options* options,
                                                    semtune_plan** plan);

/* The same, for a Fortran handle: an integer, or the MPI_VAL of a type(MPI_Comm). */
SEMTUNE_API semtune_status semtune_mpi_tune_or_load_f(MPI_Fint comm, int lx,
                                                      const semtune_options* options,
                                                      semtune_plan** plan);

#ifdef __cplusplus
}
#endif

#endif
