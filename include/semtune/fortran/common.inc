! The procedures for the log, the last error, and what the other parts share.

! The functions that return a string state its length with this. gfortran would keep a deferred
! length in a static variable, which threads share.
pure integer function length_of(pointer) result(length)
  type(c_ptr), intent(in) :: pointer
  length = 0
  if (c_associated(pointer)) length = int(c_strlen(pointer))
end function length_of

subroutine copy_from_c(pointer, text)
  type(c_ptr), intent(in) :: pointer
  character(*), intent(out) :: text
  character(kind=c_char), pointer :: letters(:)
  integer :: n
  text = ''
  if (.not. c_associated(pointer)) return
  call c_f_pointer(pointer, letters, [length_of(pointer)])
  do n = 1, min(len(text), size(letters))
    text(n:n) = letters(n)
  end do
end subroutine copy_from_c

integer function refusal(name, extents, wanted) result(status)
  character(*), intent(in) :: name
  integer, intent(in) :: extents(:), wanted(:)
  character(100) :: given, needed
  write (given, '(*(i0, :, ", "))') extents
  write (needed, '(*(i0, :, ", "))') wanted
  call semtune_set_last_error(name // ' has the shape (' // trim(given) // '), but needs (' // &
                              trim(needed) // ')')
  status = SEMTUNE_BAD_ARGUMENT
end function refusal

! An array suits if it gives each value of the wanted shape the same place. So it may be longer in
! its last dimension, and may have dimensions joined. The library refuses a size that is no size.
integer function check_shape(name, extents, wanted) result(status)
  character(*), intent(in) :: name
  integer, intent(in) :: extents(:), wanted(:)
  integer(c_int64_t) :: strides(size(wanted)), stride
  integer :: last, n
  logical :: suits
  status = SEMTUNE_SUCCESS
  if (any(wanted < 1) .or. product(real(wanted)) > 1e18) return
  last = size(wanted)
  strides = [(product(int(wanted(:n - 1), c_int64_t)), n = 1, last)]
  suits = product(int(extents, c_int64_t)) >= product(int(wanted, c_int64_t))
  if (size(extents) == last) then
    suits = suits .and. all(extents(:last - 1) == wanted(:last - 1))
  else
    do n = 2, size(extents)
      stride = product(int(extents(:n - 1), c_int64_t))
      suits = suits .and. any(strides == stride)
    end do
    ! The shape (elements, lx**3) would pass so far if there were lx or lx**2 elements.
    if (size(extents) == 2) then
      if (extents(2) == strides(last)) suits = suits .and. any(extents(1) == [1, extents(2)])
    end if
  end if
  if (.not. suits) status = refusal(name, extents, wanted)
end function check_shape

function or_null(pointer)
  type(c_ptr), intent(in), optional :: pointer
  type(c_ptr) :: or_null
  or_null = c_null_ptr
  if (present(pointer)) or_null = pointer
end function or_null

function handle_of(options)
  type(semtune_options), intent(in), optional :: options
  type(c_ptr) :: handle_of
  handle_of = c_null_ptr
  if (present(options)) handle_of = options%handle
end function handle_of

function semtune_version() result(text)
  character(length_of(c_version())) :: text
  call copy_from_c(c_version(), text)
end function semtune_version

function semtune_last_error() result(text)
  character(length_of(c_last_error())) :: text
  call copy_from_c(c_last_error(), text)
end function semtune_last_error

subroutine semtune_set_last_error(message)
  character(*), intent(in) :: message
  call c_set_last_error(trim(message) // c_null_char)
end subroutine semtune_set_last_error

! Without a callback, the messages go to standard error again.
subroutine semtune_set_log_callback(callback, user_data)
  procedure(semtune_log_callback), optional :: callback
  type(c_ptr), intent(in), optional :: user_data
  type(c_funptr) :: address
  address = c_null_funptr
  if (present(callback)) address = c_funloc(callback)
  call c_set_log_callback(address, or_null(user_data))
end subroutine semtune_set_log_callback

integer function semtune_log(level, message, options) result(status)
  integer, intent(in) :: level
  character(*), intent(in) :: message
  type(semtune_options), intent(in), optional :: options
  status = c_log(handle_of(options), int(level, c_int), trim(message) // c_null_char)
end function semtune_log
