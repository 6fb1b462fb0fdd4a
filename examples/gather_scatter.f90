! A numbering from the vertices of a mesh, and gather-scatter through it. Three cubes form an L, and
! summing ones tells each point how many elements have its node.
program gather_scatter
  use, intrinsic :: iso_c_binding
  use semtune
  implicit none
  integer, parameter :: lx = 4, elements = 3
  integer(c_size_t), parameter :: bytes = 8 * lx**3 * elements
  ! The vertices are in the order of VTK and gmsh. The last cube is turned against the others.
  integer, parameter :: vertices(8, elements) = reshape([1, 2, 5, 4, 9, 10, 13, 12, &
                                                         2, 3, 6, 5, 10, 11, 14, 13, &
                                                         8, 7, 4, 5, 16, 15, 12, 13], [8, elements])
  real(c_double), target :: u(lx, lx, lx, elements)
  integer, allocatable :: faces(:, :)
  type(c_ptr) :: on_device = c_null_ptr
  type(semtune_numbering) :: numbering
  type(semtune_options) :: options
  type(semtune_plan) :: plan

  call check(semtune_numbering_from_vertices(lx, elements, vertices, 'vtk', numbering))
  ! Each column has an element and its face, which both count from 0.
  call check(semtune_numbering_boundary_faces(numbering, faces))
  print '(i0, a, i0, a)', semtune_numbering_nodes(numbering), ' nodes, ', size(faces, 2), &
    ' faces on the boundary'

  call check(semtune_options_create(options))
  call check(semtune_options_set(options, 'operator', 'gather_scatter'))
  call check(semtune_options_set_numbering(options, numbering))
  call check(semtune_tune_or_load(lx, plan, options))
  call semtune_options_destroy(options)
  call semtune_numbering_destroy(numbering)

  u = 1
  call check(semtune_allocate(plan, bytes, on_device))
  call check(semtune_copy_to_device(plan, on_device, c_loc(u), bytes))
  call check(semtune_apply(plan, elements, [on_device], [c_ptr ::]))
  call check(semtune_copy_to_host(plan, c_loc(u), on_device, bytes))
  print '(i0, a, i0, a)', count(nint(u) == 2) / 2, ' nodes are in two elements, and ', &
    count(nint(u) == 3) / 3, ' in three'

  call check(semtune_free(plan, on_device))
  call semtune_plan_destroy(plan)

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status == SEMTUNE_SUCCESS) return
    print '(a)', semtune_last_error()
    error stop 1
  end subroutine check

end program gather_scatter
