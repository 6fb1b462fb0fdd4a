! The procedures for numberings and faces.

integer(c_int) function dim_or_3(dim)
  integer, intent(in), optional :: dim
  dim_or_3 = 3
  if (present(dim)) dim_or_3 = int(dim, c_int)
end function dim_or_3

integer function read_count(name, given, count) result(status)
  character(*), intent(in) :: name
  class(*), intent(in) :: given
  integer(c_int64_t), intent(out) :: count
  status = SEMTUNE_SUCCESS
  count = 0
  select type (given)
  type is (integer(c_int32_t))
    count = given
  type is (integer(c_int64_t))
    count = given
  class default
    call semtune_set_last_error(name // ' must be an integer of 32 or 64 bits')
    status = SEMTUNE_BAD_ARGUMENT
  end select
end function read_count

! Reads the element count, and checks that an array has a value for each point of those elements.
! Without `lx`, it has one for each of their vertices.
integer function semtune_check_mesh_array(name, extents, elements, count, dim, lx) result(status)
  character(*), intent(in) :: name
  integer, intent(in) :: extents(:)
  class(*), intent(in) :: elements
  integer(c_int64_t), intent(out) :: count
  integer, intent(in), optional :: dim, lx
  integer :: last
  status = read_count('elements', elements, count)
  ! The library refuses any other dim.
  if (status /= SEMTUNE_SUCCESS .or. all(dim_or_3(dim) /= [1, 2, 3])) return
  last = int(min(max(count, 0_c_int64_t), int(huge(0), c_int64_t)))
  if (present(lx)) then
    status = check_shape(name, extents, [spread(lx, 1, dim_or_3(dim)), last])
  else
    status = check_shape(name, extents, [2**dim_or_3(dim), last])
  end if
end function semtune_check_mesh_array

integer function create_numbering(lx, elements, shape_of_ids, ids, numbering, zero, dim) &
    result(status)
  integer, intent(in) :: lx, shape_of_ids(:)
  class(*), intent(in) :: elements
  integer(c_int64_t), intent(in) :: ids(*)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: zero, dim
  type(semtune_numbering) :: made
  integer(c_int64_t) :: count
  integer(c_int) :: meaning
  status = semtune_check_mesh_array('ids', shape_of_ids, elements, count, dim, lx)
  if (status /= SEMTUNE_SUCCESS) return
  meaning = SEMTUNE_ZERO_UNSTATED
  if (present(zero)) meaning = int(zero, c_int)
  if (present(dim)) then
    status = c_numbering_from_ids(int(lx, c_int), int(dim, c_int), count, ids, meaning, &
                                  made%handle)
  else if (present(zero)) then
    status = c_numbering_create_with(int(lx, c_int), count, ids, meaning, made%handle)
  else
    status = c_numbering_create(int(lx, c_int), count, ids, made%handle)
  end if
  if (status == SEMTUNE_SUCCESS) numbering = made
end function create_numbering

integer function from_nodes(lx, elements, extents, nodes, numbering, dim, of_32, of_64) &
    result(status)
  integer, intent(in) :: lx, extents(:)
  class(*), intent(in) :: elements, nodes
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  integer(c_int32_t), intent(in), optional :: of_32(*)
  integer(c_int64_t), intent(in), optional :: of_64(*)
  type(semtune_numbering) :: made
  integer(c_int64_t) :: count, node_count
  status = semtune_check_mesh_array('node_of_point', extents, elements, count, dim, lx)
  if (status == SEMTUNE_SUCCESS) status = read_count('nodes', nodes, node_count)
  if (status /= SEMTUNE_SUCCESS) return
  if (present(of_32)) then
    status = c_numbering_from_nodes32(int(lx, c_int), dim_or_3(dim), count, of_32, &
                                      node_count, made%handle)
  else
    status = c_numbering_from_nodes(int(lx, c_int), dim_or_3(dim), count, of_64, &
                                    node_count, made%handle)
  end if
  if (status == SEMTUNE_SUCCESS) numbering = made
end function from_nodes

integer function numbering_64_rank_1(lx, elements, ids, numbering, zero, dim) result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int64_t), intent(in) :: ids(:)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: zero, dim
  status = create_numbering(lx, elements, shape(ids), ids, numbering, zero, dim)
end function numbering_64_rank_1

integer function numbering_64_rank_2(lx, elements, ids, numbering, zero, dim) result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int64_t), intent(in) :: ids(:, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: zero, dim
  status = create_numbering(lx, elements, shape(ids), ids, numbering, zero, dim)
end function numbering_64_rank_2

integer function numbering_64_rank_3(lx, elements, ids, numbering, zero, dim) result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int64_t), intent(in) :: ids(:, :, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: zero, dim
  status = create_numbering(lx, elements, shape(ids), ids, numbering, zero, dim)
end function numbering_64_rank_3

integer function numbering_64_rank_4(lx, elements, ids, numbering, zero, dim) result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int64_t), intent(in) :: ids(:, :, :, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: zero, dim
  status = create_numbering(lx, elements, shape(ids), ids, numbering, zero, dim)
end function numbering_64_rank_4

integer function numbering_32_rank_1(lx, elements, ids, numbering, zero, dim) result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int32_t), intent(in) :: ids(:)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: zero, dim
  status = create_numbering(lx, elements, shape(ids), int(ids, c_int64_t), numbering, zero, dim)
end function numbering_32_rank_1

integer function numbering_32_rank_2(lx, elements, ids, numbering, zero, dim) result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int32_t), intent(in) :: ids(:, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: zero, dim
  status = create_numbering(lx, elements, shape(ids), int(ids, c_int64_t), numbering, zero, dim)
end function numbering_32_rank_2

integer function numbering_32_rank_3(lx, elements, ids, numbering, zero, dim) result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int32_t), intent(in) :: ids(:, :, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: zero, dim
  status = create_numbering(lx, elements, shape(ids), int(ids, c_int64_t), numbering, zero, dim)
end function numbering_32_rank_3

integer function numbering_32_rank_4(lx, elements, ids, numbering, zero, dim) result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int32_t), intent(in) :: ids(:, :, :, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: zero, dim
  status = create_numbering(lx, elements, shape(ids), int(ids, c_int64_t), numbering, zero, dim)
end function numbering_32_rank_4

integer function nodes_64_rank_1(lx, elements, node_of_point, nodes, numbering, dim) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements, nodes
  integer(c_int64_t), intent(in) :: node_of_point(:)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                      of_64=node_of_point)
end function nodes_64_rank_1

integer function nodes_64_rank_2(lx, elements, node_of_point, nodes, numbering, dim) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements, nodes
  integer(c_int64_t), intent(in) :: node_of_point(:, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                      of_64=node_of_point)
end function nodes_64_rank_2

integer function nodes_64_rank_3(lx, elements, node_of_point, nodes, numbering, dim) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements, nodes
  integer(c_int64_t), intent(in) :: node_of_point(:, :, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                      of_64=node_of_point)
end function nodes_64_rank_3

integer function nodes_64_rank_4(lx, elements, node_of_point, nodes, numbering, dim) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements, nodes
  integer(c_int64_t), intent(in) :: node_of_point(:, :, :, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                      of_64=node_of_point)
end function nodes_64_rank_4

integer function nodes_32_rank_1(lx, elements, node_of_point, nodes, numbering, dim) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements, nodes
  integer(c_int32_t), intent(in) :: node_of_point(:)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                      of_32=node_of_point)
end function nodes_32_rank_1

integer function nodes_32_rank_2(lx, elements, node_of_point, nodes, numbering, dim) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements, nodes
  integer(c_int32_t), intent(in) :: node_of_point(:, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                      of_32=node_of_point)
end function nodes_32_rank_2

integer function nodes_32_rank_3(lx, elements, node_of_point, nodes, numbering, dim) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements, nodes
  integer(c_int32_t), intent(in) :: node_of_point(:, :, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                      of_32=node_of_point)
end function nodes_32_rank_3

integer function nodes_32_rank_4(lx, elements, node_of_point, nodes, numbering, dim) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements, nodes
  integer(c_int32_t), intent(in) :: node_of_point(:, :, :, :)
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                      of_32=node_of_point)
end function nodes_32_rank_4

integer function from_vertices(lx, elements, extents, vertices, order, numbering, dim, labels) &
    result(status)
  integer, intent(in) :: lx, extents(:)
  class(*), intent(in) :: elements
  integer(c_int64_t), intent(in) :: vertices(*)
  character(*), intent(in) :: order
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  class(*), intent(in), optional :: labels(:)
  type(semtune_numbering) :: made
  integer(c_int64_t) :: count, n
  integer(c_int64_t), allocatable, target :: wide(:)
  type(c_ptr) :: address
  status = semtune_check_mesh_array('vertices', extents, elements, count, dim)
  address = c_null_ptr
  if (status == SEMTUNE_SUCCESS .and. present(labels) .and. count > 0) then
    if (size(labels) < count) status = refusal('labels', [size(labels)], [int(count)])
    allocate (wide(size(labels)))
    do n = 1, size(labels)
      if (status == SEMTUNE_SUCCESS) status = read_count('each label', labels(n), wide(n))
    end do
    if (status == SEMTUNE_SUCCESS) address = c_loc(wide)
  end if
  if (status /= SEMTUNE_SUCCESS) return
  status = c_numbering_from_vertices(int(lx, c_int), dim_or_3(dim), count, vertices, &
                                     trim(order) // c_null_char, address, made%handle)
  if (status == SEMTUNE_SUCCESS) numbering = made
end function from_vertices

integer function vertices_64_rank_1(lx, elements, vertices, order, numbering, dim, labels) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int64_t), intent(in) :: vertices(:)
  character(*), intent(in) :: order
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  class(*), intent(in), optional :: labels(:)
  status = from_vertices(lx, elements, shape(vertices), vertices, order, numbering, dim, labels)
end function vertices_64_rank_1

integer function vertices_64_rank_2(lx, elements, vertices, order, numbering, dim, labels) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int64_t), intent(in) :: vertices(:, :)
  character(*), intent(in) :: order
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  class(*), intent(in), optional :: labels(:)
  status = from_vertices(lx, elements, shape(vertices), vertices, order, numbering, dim, labels)
end function vertices_64_rank_2

integer function vertices_32_rank_1(lx, elements, vertices, order, numbering, dim, labels) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int32_t), intent(in) :: vertices(:)
  character(*), intent(in) :: order
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  class(*), intent(in), optional :: labels(:)
  status = from_vertices(lx, elements, shape(vertices), int(vertices, c_int64_t), order, &
                         numbering, dim, labels)
end function vertices_32_rank_1

integer function vertices_32_rank_2(lx, elements, vertices, order, numbering, dim, labels) &
    result(status)
  integer, intent(in) :: lx
  class(*), intent(in) :: elements
  integer(c_int32_t), intent(in) :: vertices(:, :)
  character(*), intent(in) :: order
  type(semtune_numbering), intent(inout) :: numbering
  integer, intent(in), optional :: dim
  class(*), intent(in), optional :: labels(:)
  status = from_vertices(lx, elements, shape(vertices), int(vertices, c_int64_t), order, &
                         numbering, dim, labels)
end function vertices_32_rank_2

! A numbering has at most 2**29 points, so its element count fits 32 bits too.
integer function semtune_numbering_get_size(numbering, lx, dim, elements) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer, intent(out), optional :: lx, dim
  class(*), intent(inout), optional :: elements
  integer(c_int) :: its_lx, its_dim
  integer(c_int64_t) :: count
  its_lx = 0
  its_dim = 0
  count = 0
  status = c_numbering_get_size(numbering%handle, its_lx, its_dim, count)
  if (present(lx)) lx = its_lx
  if (present(dim)) dim = its_dim
  if (.not. present(elements)) return
  select type (elements)
  type is (integer(c_int32_t))
    elements = int(count, c_int32_t)
  type is (integer(c_int64_t))
    elements = count
  class default
    call semtune_set_last_error('elements must be an integer of 32 or 64 bits')
    status = SEMTUNE_BAD_ARGUMENT
  end select
end function semtune_numbering_get_size

integer function boundary_faces_64(numbering, faces) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer(c_int64_t), allocatable, target, intent(out) :: faces(:, :)
  integer(c_int64_t) :: count
  count = 0
  status = c_numbering_boundary_faces(numbering%handle, c_null_ptr, 0_c_int64_t, count)
  allocate (faces(2, count))
  if (status /= SEMTUNE_SUCCESS .or. count == 0) return
  status = c_numbering_boundary_faces(numbering%handle, c_loc(faces), size(faces, 2, c_int64_t), &
                                      count)
end function boundary_faces_64

integer function boundary_faces_32(numbering, faces) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer(c_int32_t), allocatable, intent(out) :: faces(:, :)
  integer(c_int64_t), allocatable :: wide(:, :)
  status = boundary_faces_64(numbering, wide)
  faces = int(wide, c_int32_t)
end function boundary_faces_32

integer function check_faces(faces) result(status)
  integer(c_int64_t), intent(in) :: faces(:, :)
  status = SEMTUNE_SUCCESS
  if (size(faces, 1) /= 2) status = refusal('faces', shape(faces), [2, size(faces) / 2])
end function check_faces

integer function of_faces_64(numbering, faces, of_faces) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer(c_int64_t), intent(in) :: faces(:, :)
  type(semtune_numbering), intent(inout) :: of_faces
  type(semtune_numbering) :: made
  status = check_faces(faces)
  if (status /= SEMTUNE_SUCCESS) return
  status = c_numbering_of_faces(numbering%handle, size(faces, 2, c_int64_t), faces, made%handle)
  if (status == SEMTUNE_SUCCESS) of_faces = made
end function of_faces_64

integer function of_faces_32(numbering, faces, of_faces) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer(c_int32_t), intent(in) :: faces(:, :)
  type(semtune_numbering), intent(inout) :: of_faces
  status = of_faces_64(numbering, int(faces, c_int64_t), of_faces)
end function of_faces_32

integer function with_other_ranks_64(numbering, nodes, part, faces) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer(c_int64_t), intent(in) :: nodes(:)
  type(semtune_numbering), intent(inout) :: part
  integer(c_int64_t), intent(in), optional :: faces(:, :)
  type(semtune_numbering) :: made
  if (present(faces)) then
    status = check_faces(faces)
    if (status /= SEMTUNE_SUCCESS) return
    status = c_numbering_with_other_ranks(numbering%handle, size(nodes, kind=c_int64_t), nodes, &
                                          size(faces, 2, c_int64_t), faces, made%handle)
  else
    status = c_numbering_with_other_ranks(numbering%handle, size(nodes, kind=c_int64_t), nodes, &
                                          -1_c_int64_t, [0_c_int64_t], made%handle)
  end if
  if (status == SEMTUNE_SUCCESS) part = made
end function with_other_ranks_64

integer function with_other_ranks_32(numbering, nodes, part, faces) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer(c_int32_t), intent(in) :: nodes(:)
  type(semtune_numbering), intent(inout) :: part
  integer(c_int32_t), intent(in), optional :: faces(:, :)
  integer(c_int64_t), allocatable :: wide(:, :)
  ! An array that is not allocated goes on as an absent argument.
  if (present(faces)) allocate (wide, source=int(faces, c_int64_t))
  status = with_other_ranks_64(numbering, int(nodes, c_int64_t), part, wide)
end function with_other_ranks_32

subroutine semtune_numbering_destroy(numbering)
  type(semtune_numbering), intent(inout) :: numbering
  call c_numbering_destroy(numbering%handle)
  numbering = semtune_numbering()
end subroutine semtune_numbering_destroy

integer(c_int64_t) function semtune_numbering_nodes(numbering) result(nodes)
  type(semtune_numbering), intent(in) :: numbering
  nodes = c_numbering_nodes(numbering%handle)
end function semtune_numbering_nodes

integer function get_nodes(numbering, extents, node_of_point) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer, intent(in) :: extents(:)
  integer(c_int64_t), intent(inout) :: node_of_point(*)
  integer :: lx, dim, elements
  elements = 0
  status = semtune_numbering_get_size(numbering, lx, dim, elements)
  if (status /= SEMTUNE_SUCCESS) return
  status = check_shape('node_of_point', extents, [spread(lx, 1, dim), elements])
  if (status == SEMTUNE_SUCCESS) status = c_numbering_get_nodes(numbering%handle, node_of_point)
end function get_nodes

integer function get_nodes_rank_1(numbering, node_of_point) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer(c_int64_t), intent(inout) :: node_of_point(:)
  status = get_nodes(numbering, shape(node_of_point), node_of_point)
end function get_nodes_rank_1

integer function get_nodes_rank_2(numbering, node_of_point) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer(c_int64_t), intent(inout) :: node_of_point(:, :)
  status = get_nodes(numbering, shape(node_of_point), node_of_point)
end function get_nodes_rank_2

integer function get_nodes_rank_3(numbering, node_of_point) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer(c_int64_t), intent(inout) :: node_of_point(:, :, :)
  status = get_nodes(numbering, shape(node_of_point), node_of_point)
end function get_nodes_rank_3

integer function get_nodes_rank_4(numbering, node_of_point) result(status)
  type(semtune_numbering), intent(in) :: numbering
  integer(c_int64_t), intent(inout) :: node_of_point(:, :, :, :)
  status = get_nodes(numbering, shape(node_of_point), node_of_point)
end function get_nodes_rank_4

integer function semtune_options_set_numbering(options, numbering) result(status)
  type(semtune_options), intent(inout) :: options
  type(semtune_numbering), intent(in) :: numbering
  status = c_options_set_numbering(options%handle, numbering%handle)
end function semtune_options_set_numbering

integer function semtune_options_set_shared_nodes(options, ids) result(status)
  type(semtune_options), intent(inout) :: options
  integer(c_int64_t), intent(in) :: ids(:)
  status = c_options_set_shared_nodes(options%handle, size(ids, kind=c_int64_t), ids)
end function semtune_options_set_shared_nodes
