! The procedures for the options and the bases.

integer function check_basis(lx, shape_of_d, weights, nodes) result(status)
  integer, intent(in) :: lx, shape_of_d(:)
  real(c_double), intent(in) :: weights(:)
  real(c_double), intent(in), optional :: nodes(:)
  status = check_shape('d', shape_of_d, [lx, lx])
  if (status == SEMTUNE_SUCCESS) status = check_shape('weights', shape(weights), [lx])
  if (status /= SEMTUNE_SUCCESS .or. .not. present(nodes)) return
  status = check_shape('nodes', shape(nodes), [lx])
end function check_basis

integer function get_basis_rank_1(name, lx, d, weights, nodes) result(status)
  character(*), intent(in) :: name
  integer, intent(in) :: lx
  real(c_double), intent(inout) :: d(:), weights(:), nodes(:)
  status = check_basis(lx, shape(d), weights, nodes)
  if (status /= SEMTUNE_SUCCESS) return
  status = c_get_basis(trim(name) // c_null_char, int(lx, c_int), d, weights, nodes)
end function get_basis_rank_1

integer function get_basis_rank_2(name, lx, d, weights, nodes) result(status)
  character(*), intent(in) :: name
  integer, intent(in) :: lx
  real(c_double), intent(inout) :: d(:, :), weights(:), nodes(:)
  status = check_basis(lx, shape(d), weights, nodes)
  if (status /= SEMTUNE_SUCCESS) return
  status = c_get_basis(trim(name) // c_null_char, int(lx, c_int), d, weights, nodes)
end function get_basis_rank_2

integer function get_interpolation_rank_1(from, lx, to, lxd, matrix) result(status)
  character(*), intent(in) :: from, to
  integer, intent(in) :: lx, lxd
  real(c_double), intent(inout) :: matrix(:)
  status = check_shape('matrix', shape(matrix), [lxd, lx])
  if (status /= SEMTUNE_SUCCESS) return
  status = c_get_interpolation(trim(from) // c_null_char, int(lx, c_int), &
                               trim(to) // c_null_char, int(lxd, c_int), matrix)
end function get_interpolation_rank_1

integer function get_interpolation_rank_2(from, lx, to, lxd, matrix) result(status)
  character(*), intent(in) :: from, to
  integer, intent(in) :: lx, lxd
  real(c_double), intent(inout) :: matrix(:, :)
  status = check_shape('matrix', shape(matrix), [lxd, lx])
  if (status /= SEMTUNE_SUCCESS) return
  status = c_get_interpolation(trim(from) // c_null_char, int(lx, c_int), &
                               trim(to) // c_null_char, int(lxd, c_int), matrix)
end function get_interpolation_rank_2

integer function semtune_options_create(options) result(status)
  type(semtune_options), intent(inout) :: options
  status = c_options_create(options%handle)
end function semtune_options_create

subroutine semtune_options_destroy(options)
  type(semtune_options), intent(inout) :: options
  call c_options_destroy(options%handle)
  options%handle = c_null_ptr
end subroutine semtune_options_destroy

integer function semtune_options_assign(options, from) result(status)
  type(semtune_options), intent(inout) :: options
  type(semtune_options), intent(in) :: from
  status = c_options_assign(options%handle, from%handle)
end function semtune_options_assign

integer function semtune_options_set(options, name, value) result(status)
  type(semtune_options), intent(inout) :: options
  character(*), intent(in) :: name, value
  status = c_options_set(options%handle, trim(name) // c_null_char, trim(value) // c_null_char)
end function semtune_options_set

! The value is filled up with blanks. One that does not fit is refused.
integer function semtune_options_get(options, name, value) result(status)
  type(semtune_options), intent(in) :: options
  character(*), intent(in) :: name
  character(*), intent(inout) :: value
  character(len(value) + 1) :: text
  integer(c_size_t) :: length
  text = ''
  length = 0
  status = c_options_get(options%handle, trim(name) // c_null_char, text, &
                         len(text, kind=c_size_t), length)
  if (status == SEMTUNE_SUCCESS) value = text(:length)
end function semtune_options_get

integer function set_basis(options, lx, shape_of_d, d, weights, nodes) result(status)
  type(semtune_options), intent(inout) :: options
  integer, intent(in) :: lx, shape_of_d(:)
  real(c_double), intent(in) :: d(*), weights(:)
  real(c_double), intent(in), optional :: nodes(:)
  real(c_double), allocatable, target :: copy(:)
  type(c_ptr) :: address
  status = check_basis(lx, shape_of_d, weights, nodes)
  if (status /= SEMTUNE_SUCCESS) return
  address = c_null_ptr
  if (present(nodes) .and. lx > 0) then
    allocate (copy(lx), source=nodes(:lx))
    address = c_loc(copy)
  end if
  status = c_options_set_basis(options%handle, int(lx, c_int), d, weights, address)
end function set_basis

integer function set_basis_rank_1(options, lx, d, weights, nodes) result(status)
  type(semtune_options), intent(inout) :: options
  integer, intent(in) :: lx
  real(c_double), intent(in) :: d(:), weights(:)
  real(c_double), intent(in), optional :: nodes(:)
  status = set_basis(options, lx, shape(d), d, weights, nodes)
end function set_basis_rank_1

integer function set_basis_rank_2(options, lx, d, weights, nodes) result(status)
  type(semtune_options), intent(inout) :: options
  integer, intent(in) :: lx
  real(c_double), intent(in) :: d(:, :), weights(:)
  real(c_double), intent(in), optional :: nodes(:)
  status = set_basis(options, lx, shape(d), d, weights, nodes)
end function set_basis_rank_2

integer function set_interpolation_rank_1(options, lx, lxd, matrix) result(status)
  type(semtune_options), intent(inout) :: options
  integer, intent(in) :: lx, lxd
  real(c_double), intent(in) :: matrix(:)
  status = check_shape('matrix', shape(matrix), [lxd, lx])
  if (status /= SEMTUNE_SUCCESS) return
  status = c_options_set_interpolation(options%handle, int(lx, c_int), int(lxd, c_int), matrix)
end function set_interpolation_rank_1

integer function set_interpolation_rank_2(options, lx, lxd, matrix) result(status)
  type(semtune_options), intent(inout) :: options
  integer, intent(in) :: lx, lxd
  real(c_double), intent(in) :: matrix(:, :)
  status = check_shape('matrix', shape(matrix), [lxd, lx])
  if (status /= SEMTUNE_SUCCESS) return
  status = c_options_set_interpolation(options%handle, int(lx, c_int), int(lxd, c_int), matrix)
end function set_interpolation_rank_2

! Without a function, the earlier one is taken away.
integer function semtune_options_set_interrupt(options, should_stop, user_data) result(status)
  type(semtune_options), intent(inout) :: options
  procedure(semtune_interrupt), optional :: should_stop
  type(c_ptr), intent(in), optional :: user_data
  type(c_funptr) :: address
  address = c_null_funptr
  if (present(should_stop)) address = c_funloc(should_stop)
  status = c_options_set_interrupt(options%handle, address, or_null(user_data))
end function semtune_options_set_interrupt
