! Declares the C functions for options.inc.
integer(c_int) function c_options_create(options) bind(c, name='semtune_options_create')
  import
  type(c_ptr), intent(inout) :: options
end function c_options_create
subroutine c_options_destroy(options) bind(c, name='semtune_options_destroy')
  import
  type(c_ptr), value :: options
end subroutine c_options_destroy
integer(c_int) function c_options_set(options, name, value) bind(c, name='semtune_options_set')
  import
  type(c_ptr), value :: options
  character(kind=c_char), intent(in) :: name(*), value(*)
end function c_options_set
integer(c_int) function c_options_set_basis(options, lx, d, weights, nodes) &
    bind(c, name='semtune_options_set_basis')
  import
  type(c_ptr), value :: options, nodes
  integer(c_int), value :: lx
  real(c_double), intent(in) :: d(*), weights(*)
end function c_options_set_basis
integer(c_int) function c_options_set_interpolation(options, lx, lxd, matrix) &
    bind(c, name='semtune_options_set_interpolation')
  import
  type(c_ptr), value :: options
  integer(c_int), value :: lx, lxd
  real(c_double), intent(in) :: matrix(*)
end function c_options_set_interpolation
integer(c_int) function c_get_basis(name, lx, d, weights, nodes) &
    bind(c, name='semtune_get_basis')
  import
  character(kind=c_char), intent(in) :: name(*)
  integer(c_int), value :: lx
  real(c_double), intent(inout) :: d(*), weights(*), nodes(*)
end function c_get_basis
integer(c_int) function c_options_assign(options, from) bind(c, name='semtune_options_assign')
  import
  type(c_ptr), value :: options, from
end function c_options_assign
integer(c_int) function c_options_set_interrupt(options, should_stop, user_data) &
    bind(c, name='semtune_options_set_interrupt')
  import
  type(c_ptr), value :: options, user_data
  type(c_funptr), value :: should_stop
end function c_options_set_interrupt
integer(c_int) function c_options_get(options, name, value, room, length) &
    bind(c, name='semtune_options_get')
  import
  type(c_ptr), value :: options
  character(kind=c_char), intent(in) :: name(*)
  character(kind=c_char), intent(inout) :: value(*)
  integer(c_size_t), value :: room
  integer(c_size_t), intent(inout) :: length
end function c_options_get
integer(c_int) function c_get_interpolation(from, lx, to, lxd, matrix) &
    bind(c, name='semtune_get_interpolation')
  import
  character(kind=c_char), intent(in) :: from(*), to(*)
  integer(c_int), value :: lx, lxd
  real(c_double), intent(inout) :: matrix(*)
end function c_get_interpolation
