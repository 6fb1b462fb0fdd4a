! Makes the calls of the Fortran module that the examples do not. It stops at the first wrong answer.
module callbacks
  use, intrinsic :: iso_c_binding
  implicit none
contains

  subroutine doubled(lx, derivative, weights, outputs, inputs, user_data) bind(c)
    integer(c_int), value :: lx
    real(c_double), intent(in) :: derivative(lx, lx), weights(lx)
    type(c_ptr), intent(in) :: outputs(*), inputs(*)
    type(c_ptr), value :: user_data
    real(c_double), pointer :: z, x, largest
    if (size(derivative) + size(weights) /= 0) error stop 'a vector kernel has no basis'
    call c_f_pointer(outputs(1), z)
    call c_f_pointer(inputs(1), x)
    call c_f_pointer(user_data, largest)
    z = 2 * x
    largest = max(largest, x)
  end subroutine doubled

  subroutine note_level(level, message, user_data) bind(c)
    integer(c_int), value :: level
    character(kind=c_char), intent(in) :: message(*)
    type(c_ptr), value :: user_data
    integer, pointer :: noted
    call c_f_pointer(user_data, noted)
    if (message(1) /= c_null_char) noted = level
  end subroutine note_level

end module callbacks

program fortran_calls
  use callbacks
  use semtune
  implicit none
  type(semtune_operator) :: original, op
  type(semtune_options) :: first, options
  type(semtune_plan) :: plan, imported
  type(semtune_request) :: request
  character(kind=c_char), allocatable :: bytes(:)
  real(c_double), target :: largest = 0
  integer, target :: level = 0
  type(semtune_numbering) :: numbering
  integer(c_int64_t) :: ids(8) = [5, 0, 0, 7, 5, 7, 7, 9], nodes(8) = -1

  call ok(semtune_operator_create('twice', 'void pointwise(real& z, real x) { z = x + x; }', &
                                  SEMTUNE_VECTOR, original))
  call ok(semtune_operator_add_output(original, 'z', SEMTUNE_DIRECT))
  call ok(semtune_operator_copy(original, op))
  call semtune_operator_destroy(original)
  call ok(semtune_operator_add_input(op, 'x', SEMTUNE_PER_POINT, 1))
  call ok(semtune_operator_set_range(op, 'x', 6d0, 7d0))
  call expect(semtune_operator_set_tolerance(op, 2d0) == SEMTUNE_BAD_ARGUMENT, 'a bad tolerance')
  call ok(semtune_operator_set_tolerance(op, 1d-5))
  call ok(semtune_operator_set_reference(op, doubled, c_loc(largest)))

  call ok(semtune_options_create(first))
  call ok(semtune_options_set(first, 'precision', 'f32'))
  call ok(semtune_options_set(first, 'elements', '77'))
  call ok(semtune_options_set(first, 'log', 'info'))
  call ok(semtune_options_set_interpolation(first, 2, 3, reshape([2, 1, 0, 0, 1, 2] / 2d0, [3, 2])))
  call ok(semtune_options_create(options))
  call ok(semtune_options_assign(options, first))
  call ok(semtune_options_set_operator(options, op))
  call ok(semtune_describe_request(0, request, options))
  call expect(request%elements == 77 .and. request%problem /= 0, 'the request')

  call semtune_set_log_callback(note_level, c_loc(level))
  call ok(semtune_tune_or_load(0, plan, options))
  call semtune_set_log_callback()
  call expect(level == SEMTUNE_LOG_INFO, 'the log')
  call expect(largest > 6.9d0 .and. largest <= 7, 'the range')
  call ok(semtune_plan_export(plan, bytes))
  call semtune_plan_destroy(plan)
  call ok(semtune_plan_import(bytes, imported, options))
  call expect(semtune_plan_precision(imported) == 'f32', 'the precision')
  call expect(semtune_plan_output_type(imported, 0) == 'float', 'the output')
  call expect(semtune_plan_input_type(imported, 1) == '', 'no second input')
  call semtune_set_last_error('mine')
  call expect(semtune_last_error() == 'mine', 'the error')

  call expect(semtune_numbering_create(2, 2, ids, numbering) == SEMTUNE_BAD_ARGUMENT, 'too few ids')
  call ok(semtune_numbering_create(2, 1, ids, numbering, zero=SEMTUNE_ZERO_IS_UNSHARED))
  call ok(semtune_numbering_get_nodes(numbering, nodes))
  call expect(semtune_numbering_nodes(numbering) == 5 .and. nodes(1) == nodes(5), 'the nodes')
  call ok(semtune_options_set_numbering(first, numbering))
  call semtune_numbering_destroy(numbering)
  call ok(semtune_options_set_shared_nodes(first, ids(4:5)))
  call ok(semtune_options_set(first, 'operator', 'pack'))
  call ok(semtune_tune_or_load(2, plan, first))

  call semtune_plan_destroy(plan)
  call semtune_plan_destroy(imported)
  call semtune_options_destroy(first)
  call semtune_options_destroy(options)
  call semtune_operator_destroy(op)
  deallocate (bytes)

  call check_ids()
  call check_vertices()
  call check_matrices()
  call check_sizes()
  call check_values_and_log()
  call check_device()
  call check_components()

contains

  subroutine check_ids()
    integer(c_int64_t) :: from_zero(2, 2, 2, 3), found(2, 2, 2, 3), spaced(2, 24), flat(23)
    integer :: narrow(8, 4), n
    ! The last element repeats the first one's nodes.
    from_zero = reshape([(mod(n, 16), n = 0, 23)], shape(from_zero))
    call ok(semtune_numbering_create_with(2, 3, from_zero, numbering, SEMTUNE_ZERO_IS_NODE))
    call ok(semtune_numbering_get_nodes(numbering, found))
    call expect(all(found(:, :, :, 1) == found(:, :, :, 3)), 'ids of four axes')
    call refused(semtune_numbering_get_nodes(numbering, flat), &
                 'node_of_point has the shape (23), but needs (2, 2, 2, 3)')
    spaced = -1
    call ok(semtune_numbering_get_nodes(numbering, spaced(1, :)))
    call expect(all(spaced(1, :) == pack(found, .true.)) .and. all(spaced(2, :) == -1), 'a section')
    call has_nodes(16)

    call refused(semtune_numbering_create(2, 3, from_zero, numbering), 'id 0')
    spaced(1, :) = pack(from_zero, .true.)
    call ok(semtune_numbering_create(2, 3, spaced(1, :), numbering, SEMTUNE_ZERO_IS_UNSHARED))
    call has_nodes(17)
    narrow = reshape([(mod(n, 16) + 1, n = 0, 31)], shape(narrow))
    call ok(semtune_numbering_create(2, 3_c_int64_t, narrow, numbering))
    call has_nodes(16)
    call ok(semtune_numbering_create(2, 3, reshape(narrow, [2, 4, 4]), numbering))
    call has_nodes(16)

    call refused(semtune_numbering_create(2, 3, reshape(narrow, [3, 2, 2, 2]), numbering), &
                 'ids has the shape (3, 2, 2, 2)')
    call refused(semtune_numbering_create(2, 4, transpose(narrow), numbering), &
                 'ids has the shape (4, 8)')
  end subroutine check_ids

  subroutine check_vertices()
    ! Two squares lie side by side. The fifth value of each is its centre.
    integer, parameter :: cells(5, 2) = reshape([1, 2, 5, 4, 7, 2, 3, 6, 5, 8], [5, 2])
    type(semtune_numbering) :: lines, part
    integer, allocatable :: faces(:, :)
    integer(c_int64_t) :: in_squares(3, 3, 2), in_lines(3, 1)
    integer :: lx, dim, elements
    call refused(semtune_numbering_from_vertices(3, 2, cells, 'vtk', numbering, dim=2), &
                 'vertices has the shape (5, 2), but needs (4, 2)')
    call refused(semtune_numbering_from_vertices(3, 2, cells(:4, :), 'vtk', numbering, 2, [1]), &
                 'labels has the shape (1), but needs (2)')
    call refused(semtune_numbering_from_vertices(3, 2, [1, 2, 5, 4, 2, 3, 3, 5], 'vtk', numbering, &
                                                 dim=2, labels=[701, 702]), '702')
    call ok(semtune_numbering_from_vertices(3, 2, cells(:4, :), 'vtk  ', numbering, dim=2))
    call ok(semtune_numbering_boundary_faces(numbering, faces))
    call expect(all(shape(faces) == [2, 6]), 'the number of faces')
    call expect(all([faces] == [0, 0, 0, 2, 0, 3, 1, 1, 1, 2, 1, 3]), 'the faces, from 0')

    call refused(semtune_numbering_of_faces(numbering, transpose(faces), lines), &
                 'faces has the shape (6, 2), but needs (2, 6)')
    call ok(semtune_numbering_of_faces(numbering, faces(:, 4:4), lines))
    call ok(semtune_numbering_get_size(lines, lx, dim, elements))
    call expect(all([lx, dim, elements] == [3, 1, 1]), 'the size of one line')
    call ok(semtune_numbering_get_nodes(numbering, in_squares))
    call ok(semtune_numbering_get_nodes(lines, in_lines))
    call expect(all(in_lines(:, 1) == in_squares(3, :, 2)), 'the nodes of a face')
    call semtune_numbering_destroy(lines)
    call has_nodes(15)

    ! At lx 2, only the list of faces says which ones another rank has.
    call ok(semtune_numbering_from_vertices(2, 2, cells(:4, :), 'vtk', numbering, dim=2))
    call ok(semtune_numbering_with_other_ranks(numbering, [5, 5], part, faces(:, 4:4)))
    call ok(semtune_numbering_boundary_faces(part, faces))
    call expect(all([faces] == [0, 0, 0, 2, 0, 3, 1, 2, 1, 3]), 'a face that another rank has')
    call semtune_numbering_destroy(part)
    call ok(semtune_numbering_with_other_ranks(numbering, [5, 5], part))
    call refused(semtune_numbering_boundary_faces(part, faces), 'which faces other ranks share')
    call semtune_numbering_destroy(part)
    call has_nodes(6)
  end subroutine check_vertices

  subroutine has_nodes(count)
    integer, intent(in) :: count
    call expect(semtune_numbering_nodes(numbering) == count, 'the number of nodes')
    call semtune_numbering_destroy(numbering)
  end subroutine has_nodes

  subroutine check_matrices()
    real(c_double) :: d(3, 3), padded(4, 4), flat(9), weights(4), points(4)
    padded = 0
    call ok(semtune_get_basis('gll', 3, d, weights, points))
    call refused(semtune_get_basis('gll', 3, padded, weights, points), &
                 'd has the shape (4, 4), but needs (3, 3)')
    call refused(semtune_get_basis('gll', 3, d, weights(:2), points), 'weights has the shape (2)')
    call ok(semtune_get_basis('gll', 3, padded(:3, :3), weights, points))
    call ok(semtune_get_basis('gll', 3, flat, weights, points))
    call expect(maxval(abs(padded(:3, :3) - d)) + maxval(abs(flat - pack(d, .true.))) <= 0, 'd')

    call ok(semtune_get_interpolation('gll', 2, 'gll', 3, padded(:3, :2)))
    call expect(all(nint(2 * padded(:3, :2)) == reshape([2, 1, 0, 0, 1, 2], [3, 2])), 'a line')
    call refused(semtune_get_interpolation('gll', 2, 'gauss', 3, flat(:5)), 'the shape (5)')
    padded(:3, :3) = d

    call ok(semtune_options_create(options))
    call ok(semtune_options_set_basis(options, 3, padded(:3, :3), weights))
    call refused(semtune_options_set_basis(options, 3, padded, weights), 'd has the shape (4, 4)')
    call refused(semtune_options_set_basis(options, 3, d, weights, points(:2)), 'nodes has')
    call refused(semtune_options_set_interpolation(options, 2, 3, d(:2, :)), &
                 'matrix has the shape (2, 3), but needs (3, 2)')
    call semtune_options_destroy(options)
  end subroutine check_matrices

  subroutine check_sizes()
    real(c_double), target :: x(3), total
    integer(c_size_t), parameter :: unknown(1) = SEMTUNE_UNKNOWN_SIZE
    x = [1, 2, 3]
    call ok(semtune_options_create(options))
    call ok(semtune_options_set(options, 'operator', 'asum'))
    call ok(semtune_tune_or_load(0, plan, options))
    call ok(semtune_apply_sized(plan, 3, [c_loc(total)], unknown, [c_loc(x)], [c_sizeof(x)]))
    call expect(nint(total) == 6, 'a sum with no workspace')
    call refused(semtune_apply_sized(plan, 4, [c_loc(total)], unknown, [c_loc(x)], [c_sizeof(x)]), &
                 ' x ')
    call refused(semtune_apply_sized(plan, 3, [c_loc(total)], unknown, [c_loc(x)], unknown(:0)), &
                 'input_bytes has the shape (0), but needs (1)')
    call semtune_plan_destroy(plan)
    call semtune_options_destroy(options)
  end subroutine check_sizes

  subroutine check_values_and_log()
    character(5) :: value
    call ok(semtune_options_create(options))
    call ok(semtune_options_set(options, 'log', 'DEBUG'))
    call ok(semtune_options_get(options, 'log', value))
    call expect(value == 'debug', 'a value that fills its variable')
    call refused(semtune_options_get(options, 'operator', value), 'needs 8 bytes')
    call ok(semtune_options_get(options, 'precision', value))
    call expect(value == 'f64', 'a shorter value')
    call semtune_set_log_callback(note_level, c_loc(level))
    call ok(semtune_log(SEMTUNE_LOG_DEBUG, 'mine', options))
    call semtune_set_log_callback()
    call expect(level == SEMTUNE_LOG_DEBUG, 'a message')
    call semtune_options_destroy(options)
  end subroutine check_values_and_log

  subroutine check_device()
    type(semtune_device) :: device
    type(c_ptr) :: memory
    integer(c_int32_t), target :: word
    word = 0
    memory = c_null_ptr
    call ok(semtune_device_open(device))
    call expect(semtune_device_backend(device) == 'cpu', 'the back end')
    call expect(semtune_device_wave_size(device) > 0, 'the wave')
    call ok(semtune_device_allocate(device, c_sizeof(word), SEMTUNE_ON_HOST, memory))
    call ok(semtune_device_fill(device, memory, 1, c_sizeof(word)))
    call ok(semtune_device_copy(device, c_loc(word), memory, c_sizeof(word), SEMTUNE_TO_HOST))
    call ok(semtune_device_synchronize(device))
    call expect(word == 16843009, 'four bytes of 1')
    call expect(semtune_device_allocation_id(device, memory) == 0, 'no id on the CPU')
    call ok(semtune_device_free(device, memory))
    call semtune_device_destroy(device)
    call refused(semtune_device_synchronize(device), 'device is null')
  end subroutine check_device

  ! Each of two squares adds its corners' values, times a constant, to their nodes.
  subroutine check_components()
    type, bind(c) :: material
      real(c_double) :: factor
    end type material
    type(material), target :: given
    type(semtune_operator) :: scaled
    type(semtune_options) :: chosen
    type(semtune_numbering) :: squares
    type(semtune_plan) :: made
    integer, parameter :: corners(2, 2, 2) = reshape([0, 1, 3, 4, 1, 2, 4, 5], [2, 2, 2])
    real(c_float), target :: u(3, 6)
    real(c_double), target :: f(2, 6)
    integer(c_int64_t) :: again(2, 2, 2)
    call refused(semtune_numbering_from_nodes(2, 2, corners + 1, 6, squares, dim=2), '[7] is 6')
    call refused(semtune_numbering_from_nodes(2, 2, corners, 6, squares), 'node_of_point')
    call ok(semtune_numbering_from_ids(2, 2, corners + 1, squares, dim=2))
    call expect(semtune_numbering_nodes(squares) == 6, 'the nodes of two squares')
    call semtune_numbering_destroy(squares)
    call ok(semtune_numbering_from_nodes(2, 2, corners, 6, squares, dim=2))
    again = 0
    call ok(semtune_numbering_get_nodes(squares, again))
    call expect(all(again == corners), 'the same nodes')
    given%factor = 1
    call ok(semtune_operator_create('scaled', 'struct M { double factor; }; void pointwise(' // &
      'const Node&, Output (&f)[2], const Field (&u)[2], const M& m) { ' // &
      'for (int c = 0; c < 2; ++c) f[c].direct = m.factor * u[c].value; }', 0, scaled))
    call ok(semtune_operator_add_output(scaled, 'f', SEMTUNE_DIRECT + SEMTUNE_TO_NODES))
    call ok(semtune_operator_set_components(scaled, 'f', 2))
    call ok(semtune_operator_set_layout(scaled, 'f', 'interleaved'))
    call ok(semtune_operator_add_input(scaled, 'u', SEMTUNE_PER_NODE))
    call ok(semtune_operator_set_components(scaled, 'u', 2))
    call ok(semtune_operator_set_strides(scaled, 'u', 3_c_int64_t, 2_c_int64_t, 0_c_int64_t))
    call ok(semtune_operator_set_stored(scaled, 'u', 'f32'))
    call ok(semtune_operator_set_lx(scaled, 'u', 2))
    call ok(semtune_operator_set_numbering(scaled, 'u', squares))
    u = spread([1, 10, 100], 2, 6)
    call ok(semtune_operator_set_sample(scaled, 'u', real(pack(u, .true.), c_double)))
    call ok(semtune_operator_add_constants(scaled, 'm', c_loc(given), c_sizeof(given)))
    call ok(semtune_options_create(chosen))
    call ok(semtune_options_set_operator(chosen, scaled))
    call ok(semtune_options_set_numbering(chosen, squares))
    call ok(semtune_tune_or_load(2, made, chosen))
    given%factor = 3
    call ok(semtune_apply(made, 2, [c_loc(f)], [c_loc(u), c_loc(given)]))
    call expect(all(nint(f) == spread([3, 300], 2, 6) * spread([1, 2, 1, 1, 2, 1], 1, 2)), 'sums')
    call semtune_plan_destroy(made)
    call semtune_options_destroy(chosen)
    call semtune_operator_destroy(scaled)
    call semtune_numbering_destroy(squares)
  end subroutine check_components

  subroutine refused(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words
    call expect(status == SEMTUNE_BAD_ARGUMENT, 'a refusal with: ' // words)
    call expect(index(semtune_last_error(), words) > 0, semtune_last_error())
  end subroutine refused

  subroutine ok(status)
    integer, intent(in) :: status
    call expect(status == SEMTUNE_SUCCESS, semtune_last_error())
  end subroutine ok

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print '(a)', what
    error stop 1
  end subroutine expect

end program fortran_calls
