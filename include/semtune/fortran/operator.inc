! The procedures for a user's own operators.

integer function semtune_operator_create(name, source, flags, op) result(status)
  character(*), intent(in) :: name, source
  integer, intent(in) :: flags
  type(semtune_operator), intent(inout) :: op
  status = c_operator_create(trim(name) // c_null_char, trim(source) // c_null_char, &
                             int(flags, c_int), op%handle)
end function semtune_operator_create

integer function semtune_operator_copy(from, op) result(status)
  type(semtune_operator), intent(in) :: from
  type(semtune_operator), intent(inout) :: op
  status = c_operator_copy(from%handle, op%handle)
end function semtune_operator_copy

subroutine semtune_operator_destroy(op)
  type(semtune_operator), intent(inout) :: op
  call c_operator_destroy(op%handle)
  op%handle = c_null_ptr
end subroutine semtune_operator_destroy

integer function semtune_operator_add_output(op, name, terms) result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: name
  integer, intent(in) :: terms
  status = c_operator_add_output(op%handle, trim(name) // c_null_char, int(terms, c_int))
end function semtune_operator_add_output

! `values` is 1 unless it is given.
integer function semtune_operator_add_input(op, name, kind, values) result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: name
  integer, intent(in) :: kind
  integer, intent(in), optional :: values
  integer(c_int) :: given
  given = 1
  if (present(values)) given = int(values, c_int)
  status = c_operator_add_input(op%handle, trim(name) // c_null_char, int(kind, c_int), given)
end function semtune_operator_add_input

! Give c_loc and c_sizeof of a variable whose type has bind(c).
integer function semtune_operator_add_constants(op, array, example, bytes) result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: array
  type(c_ptr), intent(in) :: example
  integer(c_size_t), intent(in) :: bytes
  status = c_operator_add_constants(op%handle, trim(array) // c_null_char, &
                                    example, bytes)
end function semtune_operator_add_constants

integer function semtune_operator_set_components(op, array, components) result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: array
  integer, intent(in) :: components
  status = c_operator_set_components(op%handle, trim(array) // c_null_char, &
                                     int(components, c_int))
end function semtune_operator_set_components

integer function semtune_operator_set_layout(op, array, layout) result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: array
  character(*), intent(in) :: layout
  status = c_operator_set_layout(op%handle, trim(array) // c_null_char, &
                                 trim(layout) // c_null_char)
end function semtune_operator_set_layout

integer function semtune_operator_set_strides(op, array, point, component, element) &
    result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: array
  integer(c_int64_t), intent(in) :: point, component, element
  status = c_operator_set_strides(op%handle, trim(array) // c_null_char, &
                                  point, component, element)
end function semtune_operator_set_strides

integer function semtune_operator_set_stored(op, array, type) result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: array
  character(*), intent(in) :: type
  status = c_operator_set_stored(op%handle, trim(array) // c_null_char, &
                                 trim(type) // c_null_char)
end function semtune_operator_set_stored

integer function semtune_operator_set_lx(op, array, lx) result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: array
  integer, intent(in) :: lx
  status = c_operator_set_lx(op%handle, trim(array) // c_null_char, &
                             int(lx, c_int))
end function semtune_operator_set_lx

integer function semtune_operator_set_numbering(op, array, numbering) result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: array
  type(semtune_numbering), intent(in) :: numbering
  status = c_operator_set_numbering(op%handle, trim(array) // c_null_char, &
                                    numbering%handle)
end function semtune_operator_set_numbering

integer function semtune_operator_set_sample(op, array, values) result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: array
  real(c_double), intent(in) :: values(:)
  status = c_operator_set_sample(op%handle, trim(array) // c_null_char, &
                                 values, size(values, kind=c_int64_t))
end function semtune_operator_set_sample

integer function semtune_operator_set_gathered_sample(op, array, values) result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: array
  real(c_double), intent(in) :: values(:)
  status = c_operator_set_gathered_sample(op%handle, trim(array) // c_null_char, &
                                 values, size(values, kind=c_int64_t))
end function semtune_operator_set_gathered_sample

integer function semtune_operator_set_range(op, input, least, most) result(status)
  type(semtune_operator), intent(inout) :: op
  character(*), intent(in) :: input
  real(c_double), intent(in) :: least, most
  status = c_operator_set_range(op%handle, trim(input) // c_null_char, least, most)
end function semtune_operator_set_range

integer function semtune_operator_set_tolerance(op, relative) result(status)
  type(semtune_operator), intent(inout) :: op
  real(c_double), intent(in) :: relative
  status = c_operator_set_tolerance(op%handle, relative)
end function semtune_operator_set_tolerance

integer function semtune_operator_set_reference(op, reference, user_data) result(status)
  type(semtune_operator), intent(inout) :: op
  procedure(semtune_reference) :: reference
  type(c_ptr), intent(in), optional :: user_data
  status = c_operator_set_reference(op%handle, c_funloc(reference), or_null(user_data))
end function semtune_operator_set_reference

integer function semtune_options_set_operator(options, op) result(status)
  type(semtune_options), intent(inout) :: options
  type(semtune_operator), intent(in) :: op
  status = c_options_set_operator(options%handle, op%handle)
end function semtune_options_set_operator
