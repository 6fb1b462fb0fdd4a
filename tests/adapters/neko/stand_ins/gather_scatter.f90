module gs_bcknd
  use, intrinsic :: iso_c_binding, only: c_ptr
  implicit none
  private
  type, public, abstract :: gs_bcknd_t
    type(c_ptr) :: gather_event
  end type
end module

module gs_device
  use, intrinsic :: iso_c_binding, only: c_ptr, c_null_ptr
  use gs_bcknd, only: gs_bcknd_t
  implicit none
  private
  type, public, extends(gs_bcknd_t) :: gs_device_t
    type(c_ptr) :: local_gs_d, local_dof_gs_d, local_gs_dof_d, local_blk_len_d, local_blk_off_d
    type(c_ptr) :: shared_gs_d = c_null_ptr, shared_dof_gs_d, shared_gs_dof_d, shared_blk_len_d, shared_blk_off_d
    logical :: shared_on_host
  end type
end module

! The other rank sends what this one does. The buffer is that on the host or, as with device MPI, the
! one that it is mapped to.
module gs_comm
  use device, only: device_get_ptr, kernels_read_exchange, latest_event, latest_stream
  use mock
  use num_types, only: rp
  implicit none
  private

  type, public :: gs_comm_t
    logical :: is_on_device, expects = .false.
    real(dp), allocatable :: sent(:)
  contains
    procedure :: nbrecv, nbsend, nbwait
  end type

contains

  subroutine nbrecv(this)
    class(gs_comm_t), intent(inout) :: this
    call require(.not. (this%expects .or. kernels_read_exchange), 'the last exchange is not over')
    this%expects = .true.
  end subroutine

  subroutine nbsend(this, u, n, deps, strm)
    class(gs_comm_t), intent(inout) :: this
    integer, intent(in) :: n
    real(rp), intent(inout) :: u(n)
    type(c_ptr), intent(inout) :: deps, strm
    call require(this%expects, 'nothing is expected')
    if (this%is_on_device) then
      call require(c_associated(deps, latest_event), 'nothing says when the buffer is filled')
      latest_event = c_null_ptr
      this%sent = values_at(device_get_ptr(u), n)
    else
      this%sent = u
    end if
  end subroutine

  subroutine nbwait(this, u, n, op, strm)
    class(gs_comm_t), intent(inout) :: this
    integer, intent(in) :: n
    real(rp), intent(inout) :: u(n)
    integer :: op
    type(c_ptr), intent(inout) :: strm
    call require(allocated(this%sent) .and. op == 1 .and. c_associated(strm, latest_stream), 'no sum was sent')
    if (this%is_on_device) then
      call put(device_get_ptr(u), values_at(device_get_ptr(u), n) + this%sent)
      kernels_read_exchange = .true.
    else
      u = u + real(this%sent, rp)
    end if
    this%expects = .false.
    deallocate (this%sent)
  end subroutine
end module

module gather_scatter
  use device, only: device_map
  use dofmap, only: dofmap_t
  use field, only: field_t
  use gs_bcknd, only: gs_bcknd_t
  use gs_comm, only: gs_comm_t
  use gs_device, only: gs_device_t
  use mock
  use num_types, only: rp
  implicit none
  private

  integer, public, parameter :: GS_OP_ADD = 1

  type, public :: gs_t
    real(rp), allocatable :: shared_gs(:)
    type(dofmap_t), pointer :: dofmap
    integer :: nlocal, nshared, nlocal_blks, nshared_blks, local_facet_offset, shared_facet_offset
    class(gs_bcknd_t), allocatable :: bcknd
    class(gs_comm_t), allocatable :: comm
  contains
    procedure :: init, op
  end type

contains

  subroutine op(gs, u, operation)
    class(gs_t), intent(inout) :: gs
    type(field_t), intent(inout) :: u
    integer :: operation
    call plain_join(u%x_d)
  end subroutine

  subroutine init(gs, lx)
    class(gs_t), intent(inout) :: gs
    integer, intent(in) :: lx
    type(mock_tables_t) :: own, shared
    type(gs_device_t) :: b
    call mock_tables(lx, 0, own)
    call mock_tables(lx, 1, shared)
    gs%nlocal = own%listed
    gs%nlocal_blks = own%groups
    gs%local_facet_offset = own%first_face_point
    gs%nshared = shared%listed
    gs%nshared_blks = shared%groups
    gs%shared_facet_offset = shared%first_face_point
    b = gs_device_t(gather_event=mock_random(1), shared_on_host=.not. is_asked('device-exchange'), &
                    local_gs_d=mock_random(own%listed), local_dof_gs_d=own%nodes, local_gs_dof_d=own%points, &
                    local_blk_len_d=own%lengths, local_blk_off_d=own%offsets, &
                    shared_dof_gs_d=shared%nodes, shared_gs_dof_d=shared%points, &
                    shared_blk_len_d=shared%lengths, shared_blk_off_d=shared%offsets)
    allocate (gs%shared_gs(gs%nshared), source=0.0_rp)
    if (gs%nshared > 0) call device_map(gs%shared_gs, b%shared_gs_d, gs%nshared)
    allocate (gs%bcknd, source=b)
    allocate (gs%comm, gs%dofmap)
    gs%comm%is_on_device = .not. b%shared_on_host
    call gs%dofmap%init(lx)
  end subroutine
end module
