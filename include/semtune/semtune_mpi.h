/* semtune for MPI jobs: one decision for each kind of device, and meshes on several ranks. Link
 * with libsemtune_mpi. */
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

/* Carries the buffer of pack and unpack between the ranks of one numbering. */
typedef struct semtune_mpi_exchange semtune_mpi_exchange; /* NOLINT(modernize-use-using) */

/* Collective. Numbers this rank's elements, which may be none, and finds what other ranks share.
 * With the `order` "tensor" or "vtk", `ids` has each element's vertices; with "points" it has an id
 * for each point, and `zero` is a semtune_zero. Ids hold across the ranks. If any rank fails, all
 * return its status and its message, in which elements count on from one rank to the next. */
SEMTUNE_API semtune_status semtune_mpi_numbering_create(MPI_Comm comm, int lx, int dim,
                                                        int64_t elements, const int64_t* ids,
                                                        const char* order, int zero,
                                                        semtune_numbering** numbering,
                                                        semtune_mpi_exchange** exchange);

/* The same, for a Fortran handle. */
SEMTUNE_API semtune_status semtune_mpi_numbering_create_f(MPI_Fint comm, int lx, int dim,
                                                          int64_t elements, const int64_t* ids,
                                                          const char* order, int zero,
                                                          semtune_numbering** numbering,
                                                          semtune_mpi_exchange** exchange);

/* It waits for nothing, and may be called after MPI_Finalize. */
SEMTUNE_API void semtune_mpi_exchange_destroy(semtune_mpi_exchange* exchange);

/* The number of values in the buffer, or 0 if `exchange` is NULL. */
SEMTUNE_API int64_t semtune_mpi_exchange_size(const semtune_mpi_exchange* exchange);

/* Writes the node and the rank of each place of the buffer to host memory. The ranks ascend, and
 * include this one, so a node's first place names its lowest rank. Either array may be NULL. */
SEMTUNE_API semtune_status semtune_mpi_exchange_get_shared(const semtune_mpi_exchange* exchange,
                                                           int64_t* nodes, int* ranks);

/* With 1, MPI gets the device's pointers, which only a GPU-aware MPI can take. With 0, the default,
 * the values go through pinned memory on the host. */
SEMTUNE_API semtune_status semtune_mpi_exchange_set_gpu_aware(semtune_mpi_exchange* exchange,
                                                              int on);

/* Waits for `stream`, and starts to exchange the buffer that the plan `pack` has written there.
 * `bytes` is the buffer's size. Several buffers may be under way, if all ranks start them in the
 * same order. */
SEMTUNE_API semtune_status semtune_mpi_exchange_start(semtune_mpi_exchange* exchange,
                                                      const semtune_plan* pack, void* buffer,
                                                      size_t bytes, void* stream);

/* Waits until that buffer has the other ranks' values, and is ready for unpack on any stream. */
SEMTUNE_API semtune_status semtune_mpi_exchange_finish(semtune_mpi_exchange* exchange,
                                                       void* buffer);

#ifdef __cplusplus
}
#endif

#endif
