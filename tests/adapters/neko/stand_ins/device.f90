! The mock's own copies all wait, and so does the record of an event. Other waits only note that they
! were asked for.
module device
  use mock
  use num_types, only: rp
  implicit none
  private
  public :: device_map, device_get_ptr, device_memcpy, device_event_record, device_stream_wait_event, device_sync

  integer, public, parameter :: HOST_TO_DEVICE = 1, DEVICE_TO_HOST = 2
  type(c_ptr), public, bind(c) :: glb_cmd_queue
  type(c_ptr), public :: aux_cmd_queue = c_null_ptr, glb_cmd_event = c_null_ptr, latest_event = c_null_ptr
  type(c_ptr), public :: latest_stream = c_null_ptr
  logical, public :: kernels_read_exchange = .false.

  integer :: mapped = 0
  type(c_ptr) :: on_host(200), on_device(200)

contains

  subroutine device_map(x, x_d, n)
    real(rp), intent(inout), target :: x(*)
    type(c_ptr), intent(inout) :: x_d
    integer, intent(in) :: n
    x_d = mock_random(n)
    mapped = mapped + 1
    on_host(mapped) = c_loc(x)
    on_device(mapped) = x_d
  end subroutine

  type(c_ptr) function device_get_ptr(x)
    real(rp), intent(in), target :: x(*)
    integer :: n
    do n = 1, mapped
      device_get_ptr = on_device(n)
      if (c_associated(on_host(n), c_loc(x))) return
    end do
    error stop 'this array is not mapped'
  end function

  subroutine device_memcpy(x, x_d, n, dir, sync, strm)
    real(rp), intent(inout) :: x(*)
    type(c_ptr), intent(inout) :: x_d
    integer, intent(in) :: n, dir
    logical :: sync
    type(c_ptr), optional :: strm
    if (present(strm)) call mock_wait_for(strm)
    if (dir == HOST_TO_DEVICE) then
      call put(x_d, real(x(:n), dp))
    else
      x(:n) = real(values_at(x_d, n), rp)
      values_copied_to_host = values_copied_to_host + n
    end if
  end subroutine

  subroutine device_event_record(event, stream)
    type(c_ptr), intent(in) :: event, stream
    call mock_wait_for(stream)
    latest_event = event
    latest_stream = stream
  end subroutine

  subroutine device_stream_wait_event(stream, event, flags)
    type(c_ptr), intent(in) :: stream, event
    integer :: flags
    call require(.not. c_associated(stream, latest_stream), 'a stream waits for itself')
  end subroutine

  subroutine device_sync(stream)
    type(c_ptr), intent(in) :: stream
    if (c_associated(stream, latest_stream)) kernels_read_exchange = .false.
  end subroutine
end module

module device_math
  use mock
  use num_types, only: rp
  implicit none
  private
  public :: device_cfill, device_sub2

contains

  subroutine device_cfill(a_d, c, n)
    type(c_ptr) :: a_d
    real(rp), intent(in) :: c
    integer :: n
    call put(a_d, spread(real(c, dp), 1, n))
  end subroutine

  subroutine device_sub2(a_d, b_d, n)
    type(c_ptr) :: a_d, b_d
    integer :: n
    call put(a_d, values_at(a_d, n) - values_at(b_d, n))
  end subroutine
end module
