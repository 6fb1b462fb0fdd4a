! Tunes and launches examples/kernel/blur.json, whose path is its argument.
module blur_on_host
  use, intrinsic :: iso_c_binding
  implicit none
contains

  integer(c_int) function blurred(sizes, arguments, bytes, user_data) bind(c)
    integer(c_int64_t), intent(in) :: sizes(*)
    type(c_ptr), intent(in) :: arguments(*)
    integer(c_size_t), intent(in) :: bytes(*)
    type(c_ptr), value :: user_data
    real(c_float), pointer :: out(:), in(:), largest
    call c_f_pointer(arguments(1), out, [sizes(1)])
    call c_f_pointer(arguments(2), in, [bytes(2) / 4])
    call c_f_pointer(user_data, largest)
    out = (in(:size(out)) + in(2:size(out) + 1) + in(3:)) / 3
    largest = maxval(in)
    blurred = 0
  end function blurred

end module blur_on_host

program fortran_kernel
  use blur_on_host
  use semtune
  implicit none
  integer, parameter :: n = 300
  type(semtune_kernel) :: kernel
  type(semtune_options) :: options
  type(semtune_plan) :: plan
  type(c_ptr) :: arrays(2)
  real(c_float), target :: ramp(n + 2), out(n), largest = 0
  integer(c_size_t), parameter :: bytes(2) = [4 * n, 4 * (n + 2)]
  character(4096) :: file
  integer :: i

  ramp = [(real(i, c_float), i = 1, n + 2)]
  call get_command_argument(1, file)
  call ok(semtune_kernel_create(file, kernel))
  call ok(semtune_kernel_set_sample(kernel, 'in', c_loc(ramp), bytes(2)))
  call ok(semtune_kernel_set_reference(kernel, blurred, c_loc(largest)))
  call ok(semtune_kernel_tune_or_load(kernel, [n], plan))
  call semtune_plan_destroy(plan)
  call ok(semtune_options_create(options))
  call ok(semtune_options_set(options, 'mode', 'load-only'))
  call ok(semtune_options_set_kernel(options, kernel, [n]))
  call ok(semtune_tune_or_load(0, plan, options))

  call ok(semtune_allocate(plan, bytes(1), arrays(1)))
  call ok(semtune_allocate(plan, bytes(2), arrays(2)))
  call ok(semtune_copy_to_device(plan, arrays(2), c_loc(ramp), bytes(2)))
  call ok(semtune_launch(plan, [n], arrays))
  call ok(semtune_copy_to_host(plan, c_loc(out), arrays(1), bytes(1)))
  print '(3(i0, 1x), a)', nint(out(n)), nint(largest), &
    semtune_launch_sized(plan, [n + 1], arrays, bytes), semtune_plan_argument_type(plan, 1)
  print '(a)', semtune_kernel_json(kernel)
  call semtune_kernel_destroy(kernel)

contains

  subroutine ok(status)
    integer, intent(in) :: status
    if (status == SEMTUNE_SUCCESS) return
    print '(a)', semtune_last_error()
    error stop 1
  end subroutine ok

end program fortran_kernel
