! Declares the C functions for device.inc.
integer(c_int) function c_device_open(options, device) bind(c, name='semtune_device_open')
  import
  type(c_ptr), value :: options
  type(c_ptr), intent(inout) :: device
end function c_device_open
subroutine c_device_destroy(device) bind(c, name='semtune_device_destroy')
  import
  type(c_ptr), value :: device
end subroutine c_device_destroy
pure type(c_ptr) function c_device_backend(device) bind(c, name='semtune_device_backend')
  import
  type(c_ptr), value :: device
end function c_device_backend
integer(c_int) function c_device_wave_size(device) bind(c, name='semtune_device_wave_size')
  import
  type(c_ptr), value :: device
end function c_device_wave_size
integer(c_int) function c_device_allocate(device, bytes, place, memory) &
    bind(c, name='semtune_device_allocate')
  import
  type(c_ptr), value :: device
  integer(c_size_t), value :: bytes
  integer(c_int), value :: place
  type(c_ptr), intent(inout) :: memory
end function c_device_allocate
integer(c_int) function c_device_free(device, memory) bind(c, name='semtune_device_free')
  import
  type(c_ptr), value :: device, memory
end function c_device_free
integer(c_int) function c_device_copy(device, to, from, bytes, direction, stream) &
    bind(c, name='semtune_device_copy')
  import
  type(c_ptr), value :: device, to, from, stream
  integer(c_size_t), value :: bytes
  integer(c_int), value :: direction
end function c_device_copy
integer(c_int) function c_device_fill(device, memory, byte, bytes, stream) &
    bind(c, name='semtune_device_fill')
  import
  type(c_ptr), value :: device, memory, stream
  integer(c_int), value :: byte
  integer(c_size_t), value :: bytes
end function c_device_fill
integer(c_int) function c_device_synchronize(device, stream) &
    bind(c, name='semtune_device_synchronize')
  import
  type(c_ptr), value :: device, stream
end function c_device_synchronize
integer(c_int64_t) function c_device_allocation_id(device, memory) &
    bind(c, name='semtune_device_allocation_id')
  import
  type(c_ptr), value :: device, memory
end function c_device_allocation_id
