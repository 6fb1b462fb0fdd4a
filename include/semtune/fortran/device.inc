! The procedures for a device, apart from any plan.

integer function semtune_device_open(device, options) result(status)
  type(semtune_device), intent(inout) :: device
  type(semtune_options), intent(in), optional :: options
  status = c_device_open(handle_of(options), device%handle)
end function semtune_device_open

subroutine semtune_device_destroy(device)
  type(semtune_device), intent(inout) :: device
  call c_device_destroy(device%handle)
  device%handle = c_null_ptr
end subroutine semtune_device_destroy

function semtune_device_backend(device) result(text)
  type(semtune_device), intent(in) :: device
  character(length_of(c_device_backend(device%handle))) :: text
  call copy_from_c(c_device_backend(device%handle), text)
end function semtune_device_backend

integer function semtune_device_wave_size(device) result(threads)
  type(semtune_device), intent(in) :: device
  threads = c_device_wave_size(device%handle)
end function semtune_device_wave_size

integer function semtune_device_allocate(device, bytes, place, memory) result(status)
  type(semtune_device), intent(in) :: device
  integer(c_size_t), intent(in) :: bytes
  integer, intent(in) :: place
  type(c_ptr), intent(inout) :: memory
  status = c_device_allocate(device%handle, bytes, int(place, c_int), memory)
end function semtune_device_allocate

integer function semtune_device_free(device, memory) result(status)
  type(semtune_device), intent(in) :: device
  type(c_ptr), intent(in) :: memory
  status = c_device_free(device%handle, memory)
end function semtune_device_free

integer function semtune_device_copy(device, to, from, bytes, direction, stream) result(status)
  type(semtune_device), intent(in) :: device
  type(c_ptr), intent(in) :: to, from
  integer(c_size_t), intent(in) :: bytes
  integer, intent(in) :: direction
  type(c_ptr), intent(in), optional :: stream
  status = c_device_copy(device%handle, to, from, bytes, int(direction, c_int), or_null(stream))
end function semtune_device_copy

integer function semtune_device_fill(device, memory, byte, bytes, stream) result(status)
  type(semtune_device), intent(in) :: device
  type(c_ptr), intent(in) :: memory
  integer, intent(in) :: byte
  integer(c_size_t), intent(in) :: bytes
  type(c_ptr), intent(in), optional :: stream
  status = c_device_fill(device%handle, memory, int(byte, c_int), bytes, or_null(stream))
end function semtune_device_fill

integer function semtune_device_synchronize(device, stream) result(status)
  type(semtune_device), intent(in) :: device
  type(c_ptr), intent(in), optional :: stream
  status = c_device_synchronize(device%handle, or_null(stream))
end function semtune_device_synchronize

integer(c_int64_t) function semtune_device_allocation_id(device, memory) result(id)
  type(semtune_device), intent(in) :: device
  type(c_ptr), intent(in) :: memory
  id = c_device_allocation_id(device%handle, memory)
end function semtune_device_allocation_id
