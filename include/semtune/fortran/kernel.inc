! The procedures for a user's whole kernels.

integer function semtune_kernel_create(description, kernel) result(status)
  character(*), intent(in) :: description
  type(semtune_kernel), intent(inout) :: kernel
  status = c_kernel_create(trim(description) // c_null_char, kernel%handle)
end function semtune_kernel_create

subroutine semtune_kernel_destroy(kernel)
  type(semtune_kernel), intent(inout) :: kernel
  call c_kernel_destroy(kernel%handle)
  kernel%handle = c_null_ptr
end subroutine semtune_kernel_destroy

function semtune_kernel_json(kernel) result(text)
  type(semtune_kernel), intent(in) :: kernel
  character(length_of(c_kernel_json(kernel%handle))) :: text
  call copy_from_c(c_kernel_json(kernel%handle), text)
end function semtune_kernel_json

integer function semtune_kernel_set_sample(kernel, argument, values, bytes) result(status)
  type(semtune_kernel), intent(inout) :: kernel
  character(*), intent(in) :: argument
  type(c_ptr), intent(in) :: values
  integer(c_size_t), intent(in) :: bytes
  status = c_kernel_set_sample(kernel%handle, trim(argument) // c_null_char, values, bytes)
end function semtune_kernel_set_sample

! Without a function, the earlier one is taken away.
integer function semtune_kernel_set_reference(kernel, reference, user_data) result(status)
  type(semtune_kernel), intent(inout) :: kernel
  procedure(semtune_kernel_reference), optional :: reference
  type(c_ptr), intent(in), optional :: user_data
  type(c_funptr) :: address
  address = c_null_funptr
  if (present(reference)) address = c_funloc(reference)
  status = c_kernel_set_reference(kernel%handle, address, or_null(user_data))
end function semtune_kernel_set_reference

integer function kernel_tune_or_load_64(kernel, sizes, plan, options) result(status)
  type(semtune_kernel), intent(in) :: kernel
  integer(c_int64_t), intent(in) :: sizes(:)
  type(semtune_plan), intent(inout) :: plan
  type(semtune_options), intent(in), optional :: options
  status = c_kernel_tune_or_load(kernel%handle, sizes, size(sizes, kind=c_int), &
                                 handle_of(options), plan%handle)
end function kernel_tune_or_load_64

integer function kernel_tune_or_load_32(kernel, sizes, plan, options) result(status)
  type(semtune_kernel), intent(in) :: kernel
  integer(c_int32_t), intent(in) :: sizes(:)
  type(semtune_plan), intent(inout) :: plan
  type(semtune_options), intent(in), optional :: options
  status = kernel_tune_or_load_64(kernel, int(sizes, c_int64_t), plan, options)
end function kernel_tune_or_load_32

integer function set_kernel_64(options, kernel, sizes) result(status)
  type(semtune_options), intent(inout) :: options
  type(semtune_kernel), intent(in) :: kernel
  integer(c_int64_t), intent(in) :: sizes(:)
  status = c_options_set_kernel(options%handle, kernel%handle, sizes, size(sizes, kind=c_int))
end function set_kernel_64

integer function set_kernel_32(options, kernel, sizes) result(status)
  type(semtune_options), intent(inout) :: options
  type(semtune_kernel), intent(in) :: kernel
  integer(c_int32_t), intent(in) :: sizes(:)
  status = set_kernel_64(options, kernel, int(sizes, c_int64_t))
end function set_kernel_32

integer function launch_sized_64(plan, sizes, arguments, bytes, stream) result(status)
  type(semtune_plan), intent(in) :: plan
  integer(c_int64_t), intent(in) :: sizes(:)
  type(c_ptr), intent(in) :: arguments(:)
  integer(c_size_t), intent(in) :: bytes(:)
  type(c_ptr), intent(in), optional :: stream
  if (size(bytes) /= size(arguments)) then
    status = refusal('bytes', shape(bytes), shape(arguments))
  else
    status = c_launch_sized(plan%handle, sizes, size(sizes, kind=c_int), arguments, bytes, &
                            size(arguments, kind=c_int), or_null(stream))
  end if
end function launch_sized_64

integer function launch_sized_32(plan, sizes, arguments, bytes, stream) result(status)
  type(semtune_plan), intent(in) :: plan
  integer(c_int32_t), intent(in) :: sizes(:)
  type(c_ptr), intent(in) :: arguments(:)
  integer(c_size_t), intent(in) :: bytes(:)
  type(c_ptr), intent(in), optional :: stream
  status = launch_sized_64(plan, int(sizes, c_int64_t), arguments, bytes, stream)
end function launch_sized_32

integer function launch_64(plan, sizes, arguments, stream) result(status)
  type(semtune_plan), intent(in) :: plan
  integer(c_int64_t), intent(in) :: sizes(:)
  type(c_ptr), intent(in) :: arguments(:)
  type(c_ptr), intent(in), optional :: stream
  status = c_launch(plan%handle, sizes, size(sizes, kind=c_int), arguments, &
                    size(arguments, kind=c_int), or_null(stream))
end function launch_64

integer function launch_32(plan, sizes, arguments, stream) result(status)
  type(semtune_plan), intent(in) :: plan
  integer(c_int32_t), intent(in) :: sizes(:)
  type(c_ptr), intent(in) :: arguments(:)
  type(c_ptr), intent(in), optional :: stream
  status = launch_64(plan, int(sizes, c_int64_t), arguments, stream)
end function launch_32

function semtune_plan_argument_type(plan, n) result(text)
  type(semtune_plan), intent(in) :: plan
  integer, intent(in) :: n
  character(length_of(c_plan_argument_type(plan%handle, int(n, c_int)))) :: text
  call copy_from_c(c_plan_argument_type(plan%handle, int(n, c_int)), text)
end function semtune_plan_argument_type
