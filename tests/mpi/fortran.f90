! Two ranks make one decision, and sum over the nodes of two squares, of which each rank has one.
program collective
  use, intrinsic :: iso_c_binding
  use mpi_f08
  use semtune
  use semtune_mpi
  implicit none
  type(semtune_plan) :: plan, unpacking
  type(semtune_numbering) :: numbering
  type(semtune_mpi_exchange) :: exchange
  type(semtune_options) :: options
  integer :: comm, rank, status, vertices(4, 1)
  integer, allocatable :: ranks(:)
  integer(c_int64_t), allocatable :: nodes(:)
  integer(c_int64_t) :: node_of_point(2, 2, 1)
  real(c_double), target :: u(2, 2), buffer(4)

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  comm = MPI_COMM_WORLD%MPI_VAL
  call ok(semtune_mpi_tune_or_load(comm, 2, plan))
  print '(a)', semtune_plan_json(plan)
  call semtune_plan_destroy(plan)

  ! Only rank 1 has too few vertices, but neither may wait for the other.
  vertices(:, 1) = [1, 2, 4, 5] + rank
  status = semtune_mpi_numbering_create(comm, 2, 1 + rank, vertices, 'tensor', numbering, &
                                        exchange, dim=2)
  if (status /= SEMTUNE_BAD_ARGUMENT) error stop 'a wrong shape was taken'
  print '(a)', semtune_last_error()

  call ok(semtune_mpi_numbering_create(comm, 2, 1, vertices, 'Tensor', numbering, exchange, dim=2))
  call ok(semtune_numbering_get_nodes(numbering, node_of_point))
  call ok(semtune_mpi_exchange_get_shared(exchange, nodes, ranks))
  if (semtune_mpi_exchange_size(exchange) /= size(buffer)) error stop 'the size of the buffer'
  if (any(ranks /= [0, 0, 1, 1])) error stop 'the ranks'
  if (sum(nodes) /= 2 * sum(node_of_point(2 - rank, :, 1))) error stop 'the shared nodes'

  ! On the CPU, a plan takes the program's own arrays.
  call ok(semtune_options_create(options))
  call ok(semtune_options_set(options, 'backend', 'cpu'))
  call ok(semtune_options_set_numbering(options, numbering))
  call ok(semtune_options_set(options, 'operator', 'pack'))
  call ok(semtune_mpi_tune_or_load(comm, 2, plan, options))
  call ok(semtune_options_set(options, 'operator', 'unpack'))
  call ok(semtune_mpi_tune_or_load(comm, 2, unpacking, options))
  u = 1 + rank
  call ok(semtune_mpi_exchange_set_gpu_aware(exchange, .false.))
  call ok(semtune_apply(plan, 1, [c_loc(buffer)], [c_loc(u)]))
  call ok(semtune_mpi_exchange_start(exchange, plan, c_loc(buffer), c_sizeof(buffer)))
  call ok(semtune_mpi_exchange_finish(exchange, c_loc(buffer)))
  call ok(semtune_apply(unpacking, 1, [c_loc(u)], [c_loc(buffer)]))
  print '(a, 4(1x, i0))', 'sums', nint(u)

  call semtune_plan_destroy(plan)
  call semtune_plan_destroy(unpacking)
  call semtune_options_destroy(options)
  call semtune_numbering_destroy(numbering)
  call semtune_mpi_exchange_destroy(exchange)
  call MPI_Finalize()

contains

  subroutine ok(outcome)
    integer, intent(in) :: outcome
    if (outcome == SEMTUNE_SUCCESS) return
    print '(a)', semtune_last_error()
    error stop 1
  end subroutine ok

end program collective
