! The Fortran form of semtune_mpi.h. A program that uses it links with libsemtune_mpi. `comm` is an
! integer handle, or the MPI_VAL of a type(MPI_Comm).
module semtune_mpi
  use, intrinsic :: iso_c_binding
  use semtune
  implicit none
  private
  public :: semtune_mpi_tune_or_load, semtune_mpi_numbering_create
  public :: semtune_mpi_exchange_destroy, semtune_mpi_exchange_size, &
            semtune_mpi_exchange_get_shared, semtune_mpi_exchange_set_gpu_aware, &
            semtune_mpi_exchange_start, semtune_mpi_exchange_finish

  type, public :: semtune_mpi_exchange
    type(c_ptr) :: handle = c_null_ptr
  end type semtune_mpi_exchange

  ! With the order 'tensor' or 'vtk', the ids have the shape (8, elements), or (4, elements) with
  ! dim 2. With 'points' they are as for semtune_numbering_create. They and the element count may
  ! have 32 or 64 bits. If a rank's ids have a wrong shape, every rank fails, and that rank's
  ! message gives the shape.
  interface semtune_mpi_numbering_create
    module procedure create_64_rank_1, create_64_rank_2, create_64_rank_3, create_64_rank_4, &
      create_32_rank_1, create_32_rank_2, create_32_rank_3, create_32_rank_4
  end interface semtune_mpi_numbering_create

contains

  integer function semtune_mpi_tune_or_load(comm, lx, plan, options) result(status)
    integer, intent(in) :: comm, lx
    type(semtune_plan), intent(inout) :: plan
    type(semtune_options), intent(in), optional :: options
    type(semtune_options) :: given
    interface
      integer(c_int) function in_c(comm, lx, options, plan) bind(c, name='semtune_mpi_tune_or_load_f')
        import
        integer(c_int), value :: comm, lx
        type(c_ptr), value :: options
        type(c_ptr), intent(inout) :: plan
      end function in_c
    end interface
    if (present(options)) given = options
    status = in_c(int(comm, c_int), int(lx, c_int), given%handle, plan%handle)
  end function semtune_mpi_tune_or_load

  integer function create(comm, lx, elements, extents, ids, order, numbering, exchange, zero, dim) &
      result(status)
    integer, intent(in) :: comm, lx, extents(:)
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: ids(*)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    type(semtune_mpi_exchange), intent(inout) :: exchange
    integer, intent(in), optional :: zero, dim
    type(c_ptr) :: made, between
    integer(c_int64_t) :: count
    integer(c_int) :: meaning, directions
    character(200) :: fault
    interface
      integer(c_int) function in_c(comm, lx, dim, elements, ids, order, zero, numbering, exchange) &
          bind(c, name='semtune_mpi_numbering_create_f')
        import
        integer(c_int), value :: comm, lx, dim, zero
        integer(c_int64_t), value :: elements
        integer(c_int64_t), intent(in) :: ids(*)
        character(kind=c_char), intent(in) :: order(*)
        type(c_ptr), intent(inout) :: numbering, exchange
      end function in_c
    end interface
    ! The library takes an order in either case, and only 'points' has this letter.
    if (scan(order, 'pP') > 0) then
      status = semtune_check_mesh_array('ids', extents, elements, count, dim, lx)
    else
      status = semtune_check_mesh_array('ids', extents, elements, count, dim)
    end if
    ! A fault goes on as a count of -1, since the other ranks would wait for a rank that returned.
    fault = ''
    if (status /= SEMTUNE_SUCCESS) then
      fault = semtune_last_error()
      count = -1
    end if
    meaning = SEMTUNE_ZERO_UNSTATED
    if (present(zero)) meaning = int(zero, c_int)
    directions = 3
    if (present(dim)) directions = int(dim, c_int)
    made = c_null_ptr
    between = c_null_ptr
    status = in_c(int(comm, c_int), int(lx, c_int), directions, count, ids, &
                  trim(order) // c_null_char, meaning, made, between)
    if (fault /= '') call semtune_set_last_error(fault)
    if (status /= SEMTUNE_SUCCESS) return
    numbering%handle = made
    exchange%handle = between
  end function create

  integer function create_64_rank_1(comm, lx, elements, ids, order, numbering, exchange, zero, &
      dim) result(status)
    integer, intent(in) :: comm, lx
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: ids(:)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    type(semtune_mpi_exchange), intent(inout) :: exchange
    integer, intent(in), optional :: zero, dim
    status = create(comm, lx, elements, shape(ids), ids, order, numbering, exchange, zero, dim)
  end function create_64_rank_1

  integer function create_64_rank_2(comm, lx, elements, ids, order, numbering, exchange, zero, &
      dim) result(status)
    integer, intent(in) :: comm, lx
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: ids(:, :)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    type(semtune_mpi_exchange), intent(inout) :: exchange
    integer, intent(in), optional :: zero, dim
    status = create(comm, lx, elements, shape(ids), ids, order, numbering, exchange, zero, dim)
  end function create_64_rank_2

  integer function create_64_rank_3(comm, lx, elements, ids, order, numbering, exchange, zero, &
      dim) result(status)
    integer, intent(in) :: comm, lx
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: ids(:, :, :)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    type(semtune_mpi_exchange), intent(inout) :: exchange
    integer, intent(in), optional :: zero, dim
    status = create(comm, lx, elements, shape(ids), ids, order, numbering, exchange, zero, dim)
  end function create_64_rank_3

  integer function create_64_rank_4(comm, lx, elements, ids, order, numbering, exchange, zero, &
      dim) result(status)
    integer, intent(in) :: comm, lx
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: ids(:, :, :, :)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    type(semtune_mpi_exchange), intent(inout) :: exchange
    integer, intent(in), optional :: zero, dim
    status = create(comm, lx, elements, shape(ids), ids, order, numbering, exchange, zero, dim)
  end function create_64_rank_4

  integer function create_32_rank_1(comm, lx, elements, ids, order, numbering, exchange, zero, &
      dim) result(status)
    integer, intent(in) :: comm, lx
    class(*), intent(in) :: elements
    integer(c_int32_t), intent(in) :: ids(:)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    type(semtune_mpi_exchange), intent(inout) :: exchange
    integer, intent(in), optional :: zero, dim
    status = create(comm, lx, elements, shape(ids), int(ids, c_int64_t), order, numbering, &
                    exchange, zero, dim)
  end function create_32_rank_1

  integer function create_32_rank_2(comm, lx, elements, ids, order, numbering, exchange, zero, &
      dim) result(status)
    integer, intent(in) :: comm, lx
    class(*), intent(in) :: elements
    integer(c_int32_t), intent(in) :: ids(:, :)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    type(semtune_mpi_exchange), intent(inout) :: exchange
    integer, intent(in), optional :: zero, dim
    status = create(comm, lx, elements, shape(ids), int(ids, c_int64_t), order, numbering, &
                    exchange, zero, dim)
  end function create_32_rank_2

  integer function create_32_rank_3(comm, lx, elements, ids, order, numbering, exchange, zero, &
      dim) result(status)
    integer, intent(in) :: comm, lx
    class(*), intent(in) :: elements
    integer(c_int32_t), intent(in) :: ids(:, :, :)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    type(semtune_mpi_exchange), intent(inout) :: exchange
    integer, intent(in), optional :: zero, dim
    status = create(comm, lx, elements, shape(ids), int(ids, c_int64_t), order, numbering, &
                    exchange, zero, dim)
  end function create_32_rank_3

  integer function create_32_rank_4(comm, lx, elements, ids, order, numbering, exchange, zero, &
      dim) result(status)
    integer, intent(in) :: comm, lx
    class(*), intent(in) :: elements
    integer(c_int32_t), intent(in) :: ids(:, :, :, :)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    type(semtune_mpi_exchange), intent(inout) :: exchange
    integer, intent(in), optional :: zero, dim
    status = create(comm, lx, elements, shape(ids), int(ids, c_int64_t), order, numbering, &
                    exchange, zero, dim)
  end function create_32_rank_4

  subroutine semtune_mpi_exchange_destroy(exchange)
    type(semtune_mpi_exchange), intent(inout) :: exchange
    interface
      subroutine in_c(exchange) bind(c, name='semtune_mpi_exchange_destroy')
        import
        type(c_ptr), value :: exchange
      end subroutine in_c
    end interface
    call in_c(exchange%handle)
    exchange%handle = c_null_ptr
  end subroutine semtune_mpi_exchange_destroy

  integer(c_int64_t) function semtune_mpi_exchange_size(exchange) result(values)
    type(semtune_mpi_exchange), intent(in) :: exchange
    interface
      integer(c_int64_t) function in_c(exchange) bind(c, name='semtune_mpi_exchange_size')
        import
        type(c_ptr), value :: exchange
      end function in_c
    end interface
    values = in_c(exchange%handle)
  end function semtune_mpi_exchange_size

  ! It allocates the arrays that are given. The nodes count from 0, as the ranks do.
  integer function semtune_mpi_exchange_get_shared(exchange, nodes, ranks) result(status)
    type(semtune_mpi_exchange), intent(in) :: exchange
    integer(c_int64_t), allocatable, intent(out), optional :: nodes(:)
    integer(c_int), allocatable, intent(out), optional :: ranks(:)
    integer(c_int64_t), allocatable :: its_nodes(:)
    integer(c_int), allocatable :: its_ranks(:)
    interface
      integer(c_int) function in_c(exchange, nodes, ranks) &
          bind(c, name='semtune_mpi_exchange_get_shared')
        import
        type(c_ptr), value :: exchange
        integer(c_int64_t), intent(inout) :: nodes(*)
        integer(c_int), intent(inout) :: ranks(*)
      end function in_c
    end interface
    allocate (its_nodes(semtune_mpi_exchange_size(exchange)))
    allocate (its_ranks(size(its_nodes)))
    status = in_c(exchange%handle, its_nodes, its_ranks)
    if (present(nodes)) call move_alloc(its_nodes, nodes)
    if (present(ranks)) call move_alloc(its_ranks, ranks)
  end function semtune_mpi_exchange_get_shared

  integer function semtune_mpi_exchange_set_gpu_aware(exchange, on) result(status)
    type(semtune_mpi_exchange), intent(inout) :: exchange
    logical, intent(in) :: on
    interface
      integer(c_int) function in_c(exchange, on) bind(c, name='semtune_mpi_exchange_set_gpu_aware')
        import
        type(c_ptr), value :: exchange
        integer(c_int), value :: on
      end function in_c
    end interface
    status = in_c(exchange%handle, merge(1_c_int, 0_c_int, on))
  end function semtune_mpi_exchange_set_gpu_aware

  integer function semtune_mpi_exchange_start(exchange, pack, buffer, bytes, stream) result(status)
    type(semtune_mpi_exchange), intent(in) :: exchange
    type(semtune_plan), intent(in) :: pack
    type(c_ptr), intent(in) :: buffer
    integer(c_size_t), intent(in) :: bytes
    type(c_ptr), intent(in), optional :: stream
    type(c_ptr) :: given
    interface
      integer(c_int) function in_c(exchange, pack, buffer, bytes, stream) &
          bind(c, name='semtune_mpi_exchange_start')
        import
        type(c_ptr), value :: exchange, pack, buffer, stream
        integer(c_size_t), value :: bytes
      end function in_c
    end interface
    given = c_null_ptr
    if (present(stream)) given = stream
    status = in_c(exchange%handle, pack%handle, buffer, bytes, given)
  end function semtune_mpi_exchange_start

  integer function semtune_mpi_exchange_finish(exchange, buffer) result(status)
    type(semtune_mpi_exchange), intent(in) :: exchange
    type(c_ptr), intent(in) :: buffer
    interface
      integer(c_int) function in_c(exchange, buffer) bind(c, name='semtune_mpi_exchange_finish')
        import
        type(c_ptr), value :: exchange, buffer
      end function in_c
    end interface
    status = in_c(exchange%handle, buffer)
  end function semtune_mpi_exchange_finish

end module semtune_mpi
