! Declares the C functions for operator.inc.
integer(c_int) function c_operator_add_constants(op, name, example, bytes) &
    bind(c, name='semtune_operator_add_constants')
  import
  type(c_ptr), value :: op, example
  character(kind=c_char), intent(in) :: name(*)
  integer(c_size_t), value :: bytes
end function c_operator_add_constants
integer(c_int) function c_operator_set_components(op, array, components) &
    bind(c, name='semtune_operator_set_components')
  import
  type(c_ptr), value :: op
  character(kind=c_char), intent(in) :: array(*)
  integer(c_int), value :: components
end function c_operator_set_components
integer(c_int) function c_operator_set_layout(op, array, layout) &
    bind(c, name='semtune_operator_set_layout')
  import
  type(c_ptr), value :: op
  character(kind=c_char), intent(in) :: array(*), layout(*)
end function c_operator_set_layout
integer(c_int) function c_operator_set_strides(op, array, point, component, element) &
    bind(c, name='semtune_operator_set_strides')
  import
  type(c_ptr), value :: op
  character(kind=c_char), intent(in) :: array(*)
  integer(c_int64_t), value :: point, component, element
end function c_operator_set_strides
integer(c_int) function c_operator_set_stored(op, array, type) &
    bind(c, name='semtune_operator_set_stored')
  import
  type(c_ptr), value :: op
  character(kind=c_char), intent(in) :: array(*), type(*)
end function c_operator_set_stored
integer(c_int) function c_operator_set_lx(op, array, lx) &
    bind(c, name='semtune_operator_set_lx')
  import
  type(c_ptr), value :: op
  character(kind=c_char), intent(in) :: array(*)
  integer(c_int), value :: lx
end function c_operator_set_lx
integer(c_int) function c_operator_set_numbering(op, array, numbering) &
    bind(c, name='semtune_operator_set_numbering')
  import
  type(c_ptr), value :: op, numbering
  character(kind=c_char), intent(in) :: array(*)
end function c_operator_set_numbering
integer(c_int) function c_operator_set_sample(op, array, values, length) &
    bind(c, name='semtune_operator_set_sample')
  import
  type(c_ptr), value :: op
  character(kind=c_char), intent(in) :: array(*)
  real(c_double), intent(in) :: values(*)
  integer(c_int64_t), value :: length
end function c_operator_set_sample
integer(c_int) function c_operator_set_gathered_sample(op, array, values, length) &
    bind(c, name='semtune_operator_set_gathered_sample')
  import
  type(c_ptr), value :: op
  character(kind=c_char), intent(in) :: array(*)
  real(c_double), intent(in) :: values(*)
  integer(c_int64_t), value :: length
end function c_operator_set_gathered_sample
integer(c_int) function c_operator_create(name, source, flags, op) &
    bind(c, name='semtune_operator_create')
  import
  character(kind=c_char), intent(in) :: name(*), source(*)
  integer(c_int), value :: flags
  type(c_ptr), intent(inout) :: op
end function c_operator_create
integer(c_int) function c_operator_copy(from, op) bind(c, name='semtune_operator_copy')
  import
  type(c_ptr), value :: from
  type(c_ptr), intent(inout) :: op
end function c_operator_copy
subroutine c_operator_destroy(op) bind(c, name='semtune_operator_destroy')
  import
  type(c_ptr), value :: op
end subroutine c_operator_destroy
integer(c_int) function c_operator_add_output(op, name, terms) &
    bind(c, name='semtune_operator_add_output')
  import
  type(c_ptr), value :: op
  character(kind=c_char), intent(in) :: name(*)
  integer(c_int), value :: terms
end function c_operator_add_output
integer(c_int) function c_operator_add_input(op, name, kind, values) &
    bind(c, name='semtune_operator_add_input')
  import
  type(c_ptr), value :: op
  character(kind=c_char), intent(in) :: name(*)
  integer(c_int), value :: kind, values
end function c_operator_add_input
integer(c_int) function c_operator_set_range(op, input, least, most) &
    bind(c, name='semtune_operator_set_range')
  import
  type(c_ptr), value :: op
  character(kind=c_char), intent(in) :: input(*)
  real(c_double), value :: least, most
end function c_operator_set_range
integer(c_int) function c_operator_set_tolerance(op, relative) &
    bind(c, name='semtune_operator_set_tolerance')
  import
  type(c_ptr), value :: op
  real(c_double), value :: relative
end function c_operator_set_tolerance
integer(c_int) function c_operator_set_reference(op, reference, user_data) &
    bind(c, name='semtune_operator_set_reference')
  import
  type(c_ptr), value :: op, user_data
  type(c_funptr), value :: reference
end function c_operator_set_reference
integer(c_int) function c_options_set_operator(options, op) &
    bind(c, name='semtune_options_set_operator')
  import
  type(c_ptr), value :: options, op
end function c_options_set_operator
