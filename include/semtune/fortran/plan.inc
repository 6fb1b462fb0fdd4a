! The procedures for plans and their memory.

integer function semtune_tune_or_load(lx, plan, options) result(status)
  integer, intent(in) :: lx
  type(semtune_plan), intent(inout) :: plan
  type(semtune_options), intent(in), optional :: options
  status = c_tune_or_load(int(lx, c_int), handle_of(options), plan%handle)
end function semtune_tune_or_load

subroutine semtune_plan_destroy(plan)
  type(semtune_plan), intent(inout) :: plan
  call c_plan_destroy(plan%handle)
  plan%handle = c_null_ptr
end subroutine semtune_plan_destroy

integer function apply_64(plan, elements, outputs, inputs, stream) result(status)
  type(semtune_plan), intent(in) :: plan
  integer(c_int64_t), intent(in) :: elements
  type(c_ptr), intent(in) :: outputs(:), inputs(:)
  type(c_ptr), intent(in), optional :: stream
  status = c_apply(plan%handle, elements, outputs, size(outputs, kind=c_int), &
                   inputs, size(inputs, kind=c_int), or_null(stream))
end function apply_64

integer function apply_32(plan, elements, outputs, inputs, stream) result(status)
  type(semtune_plan), intent(in) :: plan
  integer(c_int32_t), intent(in) :: elements
  type(c_ptr), intent(in) :: outputs(:), inputs(:)
  type(c_ptr), intent(in), optional :: stream
  status = apply_64(plan, int(elements, c_int64_t), outputs, inputs, stream)
end function apply_32

integer function apply_sized_64(plan, elements, outputs, output_bytes, inputs, input_bytes, &
                                stream) result(status)
  type(semtune_plan), intent(in) :: plan
  integer(c_int64_t), intent(in) :: elements
  type(c_ptr), intent(in) :: outputs(:), inputs(:)
  integer(c_size_t), intent(in) :: output_bytes(:), input_bytes(:)
  type(c_ptr), intent(in), optional :: stream
  if (size(output_bytes) /= size(outputs)) then
    status = refusal('output_bytes', shape(output_bytes), shape(outputs))
  else if (size(input_bytes) /= size(inputs)) then
    status = refusal('input_bytes', shape(input_bytes), shape(inputs))
  else
    status = c_apply_sized(plan%handle, elements, outputs, output_bytes, &
                           size(outputs, kind=c_int), inputs, input_bytes, &
                           size(inputs, kind=c_int), or_null(stream))
  end if
end function apply_sized_64

integer function apply_sized_32(plan, elements, outputs, output_bytes, inputs, input_bytes, &
                                stream) result(status)
  type(semtune_plan), intent(in) :: plan
  integer(c_int32_t), intent(in) :: elements
  type(c_ptr), intent(in) :: outputs(:), inputs(:)
  integer(c_size_t), intent(in) :: output_bytes(:), input_bytes(:)
  type(c_ptr), intent(in), optional :: stream
  status = apply_sized_64(plan, int(elements, c_int64_t), outputs, output_bytes, inputs, &
                          input_bytes, stream)
end function apply_sized_32

function semtune_plan_json(plan) result(text)
  type(semtune_plan), intent(in) :: plan
  character(length_of(c_plan_json(plan%handle))) :: text
  call copy_from_c(c_plan_json(plan%handle), text)
end function semtune_plan_json

function semtune_plan_backend(plan) result(text)
  type(semtune_plan), intent(in) :: plan
  character(length_of(c_plan_backend(plan%handle))) :: text
  call copy_from_c(c_plan_backend(plan%handle), text)
end function semtune_plan_backend

function semtune_plan_strategy(plan) result(text)
  type(semtune_plan), intent(in) :: plan
  character(length_of(c_plan_strategy(plan%handle))) :: text
  call copy_from_c(c_plan_strategy(plan%handle), text)
end function semtune_plan_strategy

function semtune_plan_precision(plan) result(text)
  type(semtune_plan), intent(in) :: plan
  character(length_of(c_plan_precision(plan%handle))) :: text
  call copy_from_c(c_plan_precision(plan%handle), text)
end function semtune_plan_precision

! These two count the arrays from 0, as they do in C.
function semtune_plan_output_type(plan, n) result(text)
  type(semtune_plan), intent(in) :: plan
  integer, intent(in) :: n
  character(length_of(c_plan_output_type(plan%handle, int(n, c_int)))) :: text
  call copy_from_c(c_plan_output_type(plan%handle, int(n, c_int)), text)
end function semtune_plan_output_type

function semtune_plan_input_type(plan, n) result(text)
  type(semtune_plan), intent(in) :: plan
  integer, intent(in) :: n
  character(length_of(c_plan_input_type(plan%handle, int(n, c_int)))) :: text
  call copy_from_c(c_plan_input_type(plan%handle, int(n, c_int)), text)
end function semtune_plan_input_type

! The bytes are a copy, which outlives the plan.
integer function semtune_plan_export(plan, bytes) result(status)
  type(semtune_plan), intent(in) :: plan
  character(kind=c_char), allocatable, intent(inout) :: bytes(:)
  character(kind=c_char), pointer :: original(:)
  type(c_ptr) :: address
  integer(c_size_t) :: length
  address = c_null_ptr
  length = 0
  status = c_plan_export(plan%handle, address, length)
  if (status /= SEMTUNE_SUCCESS) return
  call c_f_pointer(address, original, [length])
  bytes = original
end function semtune_plan_export

integer function semtune_plan_import(bytes, plan, options) result(status)
  character(kind=c_char), intent(in) :: bytes(:)
  type(semtune_plan), intent(inout) :: plan
  type(semtune_options), intent(in), optional :: options
  status = c_plan_import(bytes, size(bytes, kind=c_size_t), handle_of(options), plan%handle)
end function semtune_plan_import

integer function semtune_describe_request(lx, request, options) result(status)
  integer, intent(in) :: lx
  type(semtune_request), intent(inout) :: request
  type(semtune_options), intent(in), optional :: options
  status = c_describe_request(int(lx, c_int), handle_of(options), request)
end function semtune_describe_request

integer(c_size_t) function semtune_plan_workspace_bytes(plan) result(bytes)
  type(semtune_plan), intent(in) :: plan
  bytes = c_plan_workspace_bytes(plan%handle)
end function semtune_plan_workspace_bytes

integer function semtune_allocate(plan, bytes, memory) result(status)
  type(semtune_plan), intent(in) :: plan
  integer(c_size_t), intent(in) :: bytes
  type(c_ptr), intent(inout) :: memory
  status = c_allocate(plan%handle, bytes, memory)
end function semtune_allocate

integer function semtune_free(plan, memory) result(status)
  type(semtune_plan), intent(in) :: plan
  type(c_ptr), intent(in) :: memory
  status = c_free(plan%handle, memory)
end function semtune_free

integer function semtune_copy_to_device(plan, to, from, bytes) result(status)
  type(semtune_plan), intent(in) :: plan
  type(c_ptr), intent(in) :: to, from
  integer(c_size_t), intent(in) :: bytes
  status = c_copy_to_device(plan%handle, to, from, bytes)
end function semtune_copy_to_device

integer function semtune_copy_to_host(plan, to, from, bytes) result(status)
  type(semtune_plan), intent(in) :: plan
  type(c_ptr), intent(in) :: to, from
  integer(c_size_t), intent(in) :: bytes
  status = c_copy_to_host(plan%handle, to, from, bytes)
end function semtune_copy_to_host

integer function semtune_synchronize(plan, stream) result(status)
  type(semtune_plan), intent(in) :: plan
  type(c_ptr), intent(in), optional :: stream
  status = c_synchronize(plan%handle, or_null(stream))
end function semtune_synchronize
