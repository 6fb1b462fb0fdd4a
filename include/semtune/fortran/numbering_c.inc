! Declares the C functions for numbering.inc.
integer(c_int) function c_numbering_create(lx, elements, ids, numbering) &
    bind(c, name='semtune_numbering_create')
  import
  integer(c_int), value :: lx
  integer(c_int64_t), value :: elements
  integer(c_int64_t), intent(in) :: ids(*)
  type(c_ptr), intent(inout) :: numbering
end function c_numbering_create
integer(c_int) function c_numbering_create_with(lx, elements, ids, zero, numbering) &
    bind(c, name='semtune_numbering_create_with')
  import
  integer(c_int), value :: lx, zero
  integer(c_int64_t), value :: elements
  integer(c_int64_t), intent(in) :: ids(*)
  type(c_ptr), intent(inout) :: numbering
end function c_numbering_create_with
integer(c_int) function c_numbering_from_ids(lx, dim, elements, ids, zero, numbering) &
    bind(c, name='semtune_numbering_from_ids')
  import
  integer(c_int), value :: lx, dim, zero
  integer(c_int64_t), value :: elements
  integer(c_int64_t), intent(in) :: ids(*)
  type(c_ptr), intent(inout) :: numbering
end function c_numbering_from_ids
integer(c_int) function c_numbering_from_nodes(lx, dim, elements, given, nodes, numbering) &
    bind(c, name='semtune_numbering_from_nodes')
  import
  integer(c_int), value :: lx, dim
  integer(c_int64_t), value :: elements, nodes
  integer(c_int64_t), intent(in) :: given(*)
  type(c_ptr), intent(inout) :: numbering
end function c_numbering_from_nodes
integer(c_int) function c_numbering_from_nodes32(lx, dim, elements, given, nodes, numbering) &
    bind(c, name='semtune_numbering_from_nodes32')
  import
  integer(c_int), value :: lx, dim
  integer(c_int64_t), value :: elements, nodes
  integer(c_int32_t), intent(in) :: given(*)
  type(c_ptr), intent(inout) :: numbering
end function c_numbering_from_nodes32
integer(c_int) function c_numbering_from_vertices(lx, dim, elements, vertices, order, labels, &
    numbering) bind(c, name='semtune_numbering_from_vertices')
  import
  integer(c_int), value :: lx, dim
  integer(c_int64_t), value :: elements
  integer(c_int64_t), intent(in) :: vertices(*)
  character(kind=c_char), intent(in) :: order(*)
  type(c_ptr), value :: labels
  type(c_ptr), intent(inout) :: numbering
end function c_numbering_from_vertices
integer(c_int) function c_numbering_get_size(numbering, lx, dim, elements) &
    bind(c, name='semtune_numbering_get_size')
  import
  type(c_ptr), value :: numbering
  integer(c_int), intent(inout) :: lx, dim
  integer(c_int64_t), intent(inout) :: elements
end function c_numbering_get_size
integer(c_int) function c_numbering_boundary_faces(numbering, faces, room, count) &
    bind(c, name='semtune_numbering_boundary_faces')
  import
  type(c_ptr), value :: numbering, faces
  integer(c_int64_t), value :: room
  integer(c_int64_t), intent(inout) :: count
end function c_numbering_boundary_faces
integer(c_int) function c_numbering_of_faces(numbering, count, faces, of_faces) &
    bind(c, name='semtune_numbering_of_faces')
  import
  type(c_ptr), value :: numbering
  integer(c_int64_t), value :: count
  integer(c_int64_t), intent(in) :: faces(*)
  type(c_ptr), intent(inout) :: of_faces
end function c_numbering_of_faces
integer(c_int) function c_numbering_with_other_ranks(numbering, count, nodes, face_count, &
    faces, part) bind(c, name='semtune_numbering_with_other_ranks')
  import
  type(c_ptr), value :: numbering
  integer(c_int64_t), value :: count, face_count
  integer(c_int64_t), intent(in) :: nodes(*), faces(*)
  type(c_ptr), intent(inout) :: part
end function c_numbering_with_other_ranks
subroutine c_numbering_destroy(numbering) bind(c, name='semtune_numbering_destroy')
  import
  type(c_ptr), value :: numbering
end subroutine c_numbering_destroy
integer(c_int64_t) function c_numbering_nodes(numbering) bind(c, name='semtune_numbering_nodes')
  import
  type(c_ptr), value :: numbering
end function c_numbering_nodes
integer(c_int) function c_numbering_get_nodes(numbering, node_of_point) &
    bind(c, name='semtune_numbering_get_nodes')
  import
  type(c_ptr), value :: numbering
  integer(c_int64_t), intent(inout) :: node_of_point(*)
end function c_numbering_get_nodes
integer(c_int) function c_options_set_numbering(options, numbering) &
    bind(c, name='semtune_options_set_numbering')
  import
  type(c_ptr), value :: options, numbering
end function c_options_set_numbering
integer(c_int) function c_options_set_shared_nodes(options, length, ids) &
    bind(c, name='semtune_options_set_shared_nodes')
  import
  type(c_ptr), value :: options
  integer(c_int64_t), value :: length
  integer(c_int64_t), intent(in) :: ids(*)
end function c_options_set_shared_nodes
