! Declares the C functions for kernel.inc.
integer(c_int) function c_kernel_create(description, kernel) &
    bind(c, name='semtune_kernel_create')
  import
  character(kind=c_char), intent(in) :: description(*)
  type(c_ptr), intent(inout) :: kernel
end function c_kernel_create
subroutine c_kernel_destroy(kernel) bind(c, name='semtune_kernel_destroy')
  import
  type(c_ptr), value :: kernel
end subroutine c_kernel_destroy
pure type(c_ptr) function c_kernel_json(kernel) bind(c, name='semtune_kernel_json')
  import
  type(c_ptr), value :: kernel
end function c_kernel_json
integer(c_int) function c_kernel_set_sample(kernel, argument, values, bytes) &
    bind(c, name='semtune_kernel_set_sample')
  import
  type(c_ptr), value :: kernel, values
  character(kind=c_char), intent(in) :: argument(*)
  integer(c_size_t), value :: bytes
end function c_kernel_set_sample
integer(c_int) function c_kernel_set_reference(kernel, reference, user_data) &
    bind(c, name='semtune_kernel_set_reference')
  import
  type(c_ptr), value :: kernel, user_data
  type(c_funptr), value :: reference
end function c_kernel_set_reference
integer(c_int) function c_kernel_tune_or_load(kernel, sizes, n_sizes, options, plan) &
    bind(c, name='semtune_kernel_tune_or_load')
  import
  type(c_ptr), value :: kernel, options
  integer(c_int64_t), intent(in) :: sizes(*)
  integer(c_int), value :: n_sizes
  type(c_ptr), intent(inout) :: plan
end function c_kernel_tune_or_load
integer(c_int) function c_options_set_kernel(options, kernel, sizes, n_sizes) &
    bind(c, name='semtune_options_set_kernel')
  import
  type(c_ptr), value :: options, kernel
  integer(c_int64_t), intent(in) :: sizes(*)
  integer(c_int), value :: n_sizes
end function c_options_set_kernel
integer(c_int) function c_launch(plan, sizes, n_sizes, arguments, n_arguments, stream) &
    bind(c, name='semtune_launch')
  import
  type(c_ptr), value :: plan, stream
  integer(c_int64_t), intent(in) :: sizes(*)
  type(c_ptr), intent(in) :: arguments(*)
  integer(c_int), value :: n_sizes, n_arguments
end function c_launch
integer(c_int) function c_launch_sized(plan, sizes, n_sizes, arguments, bytes, n_arguments, &
                                       stream) bind(c, name='semtune_launch_sized')
  import
  type(c_ptr), value :: plan, stream
  integer(c_int64_t), intent(in) :: sizes(*)
  type(c_ptr), intent(in) :: arguments(*)
  integer(c_size_t), intent(in) :: bytes(*)
  integer(c_int), value :: n_sizes, n_arguments
end function c_launch_sized
pure type(c_ptr) function c_plan_argument_type(plan, n) &
    bind(c, name='semtune_plan_argument_type')
  import
  type(c_ptr), value :: plan
  integer(c_int), value :: n
end function c_plan_argument_type
