! Declares the C functions for plan.inc.
integer(c_int) function c_tune_or_load(lx, options, plan) bind(c, name='semtune_tune_or_load')
  import
  integer(c_int), value :: lx
  type(c_ptr), value :: options
  type(c_ptr), intent(inout) :: plan
end function c_tune_or_load
subroutine c_plan_destroy(plan) bind(c, name='semtune_plan_destroy')
  import
  type(c_ptr), value :: plan
end subroutine c_plan_destroy
integer(c_int) function c_apply(plan, elements, outputs, n_outputs, inputs, n_inputs, stream) &
    bind(c, name='semtune_apply')
  import
  type(c_ptr), value :: plan, stream
  integer(c_int64_t), value :: elements
  type(c_ptr), intent(in) :: outputs(*), inputs(*)
  integer(c_int), value :: n_outputs, n_inputs
end function c_apply
integer(c_int) function c_apply_sized(plan, elements, outputs, output_bytes, n_outputs, &
    inputs, input_bytes, n_inputs, stream) bind(c, name='semtune_apply_sized')
  import
  type(c_ptr), value :: plan, stream
  integer(c_int64_t), value :: elements
  type(c_ptr), intent(in) :: outputs(*), inputs(*)
  integer(c_size_t), intent(in) :: output_bytes(*), input_bytes(*)
  integer(c_int), value :: n_outputs, n_inputs
end function c_apply_sized
pure type(c_ptr) function c_plan_json(plan) bind(c, name='semtune_plan_json')
  import
  type(c_ptr), value :: plan
end function c_plan_json
pure type(c_ptr) function c_plan_backend(plan) bind(c, name='semtune_plan_backend')
  import
  type(c_ptr), value :: plan
end function c_plan_backend
pure type(c_ptr) function c_plan_strategy(plan) bind(c, name='semtune_plan_strategy')
  import
  type(c_ptr), value :: plan
end function c_plan_strategy
integer(c_size_t) function c_plan_workspace_bytes(plan) &
    bind(c, name='semtune_plan_workspace_bytes')
  import
  type(c_ptr), value :: plan
end function c_plan_workspace_bytes
integer(c_int) function c_allocate(plan, bytes, memory) bind(c, name='semtune_allocate')
  import
  type(c_ptr), value :: plan
  integer(c_size_t), value :: bytes
  type(c_ptr), intent(inout) :: memory
end function c_allocate
integer(c_int) function c_free(plan, memory) bind(c, name='semtune_free')
  import
  type(c_ptr), value :: plan, memory
end function c_free
integer(c_int) function c_copy_to_device(plan, to, from, bytes) &
    bind(c, name='semtune_copy_to_device')
  import
  type(c_ptr), value :: plan, to, from
  integer(c_size_t), value :: bytes
end function c_copy_to_device
integer(c_int) function c_copy_to_host(plan, to, from, bytes) &
    bind(c, name='semtune_copy_to_host')
  import
  type(c_ptr), value :: plan, to, from
  integer(c_size_t), value :: bytes
end function c_copy_to_host
integer(c_int) function c_synchronize(plan, stream) bind(c, name='semtune_synchronize')
  import
  type(c_ptr), value :: plan, stream
end function c_synchronize
pure type(c_ptr) function c_plan_precision(plan) bind(c, name='semtune_plan_precision')
  import
  type(c_ptr), value :: plan
end function c_plan_precision
pure type(c_ptr) function c_plan_output_type(plan, n) bind(c, name='semtune_plan_output_type')
  import
  type(c_ptr), value :: plan
  integer(c_int), value :: n
end function c_plan_output_type
pure type(c_ptr) function c_plan_input_type(plan, n) bind(c, name='semtune_plan_input_type')
  import
  type(c_ptr), value :: plan
  integer(c_int), value :: n
end function c_plan_input_type
integer(c_int) function c_plan_export(plan, bytes, length) bind(c, name='semtune_plan_export')
  import
  type(c_ptr), value :: plan
  type(c_ptr), intent(inout) :: bytes
  integer(c_size_t), intent(inout) :: length
end function c_plan_export
integer(c_int) function c_plan_import(bytes, length, options, plan) &
    bind(c, name='semtune_plan_import')
  import
  character(kind=c_char), intent(in) :: bytes(*)
  integer(c_size_t), value :: length
  type(c_ptr), value :: options
  type(c_ptr), intent(inout) :: plan
end function c_plan_import
integer(c_int) function c_describe_request(lx, options, request) &
    bind(c, name='semtune_describe_request')
  import
  integer(c_int), value :: lx
  type(c_ptr), value :: options
  type(semtune_request), intent(inout) :: request
end function c_describe_request
