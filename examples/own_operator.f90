! An operator and a basis of your own, from Fortran. On equally spaced nodes with Simpson's weights,
! it adds a diffusion term to an array, and sums the energy in the same pass.
program own_operator
  use, intrinsic :: iso_c_binding
  use semtune
  implicit none
  integer, parameter :: lx = 3
  integer(c_size_t), parameter :: bytes = 8 * lx**3
  character(*), parameter :: nl = new_line('a'), source = &
    'inline void pointwise(const Node& node, Output& w, double& energy, Field u, double k) {' // nl // &
    '  w.r = node.w3 * k * u.r;' // nl // &
    '  w.s = node.w3 * k * u.s;' // nl // &
    '  w.t = node.w3 * k * u.t;' // nl // &
    '  energy = dot(w.r, w.s, w.t, u.r, u.s, u.t);' // nl // &
    '}'
  real(c_double), parameter :: nodes(lx) = [-1, 0, 1], weights(lx) = [1, 4, 1] / 3d0, &
    d(lx, lx) = reshape([-3, -1, 1, 4, 0, -4, -1, 1, 3] / 2d0, [lx, lx])
  real(c_double), target :: k = 0.5d0, energy, u(lx, lx**2), w(lx, lx**2) = 0
  type(c_ptr) :: outputs(2), inputs(2)
  type(semtune_operator) :: diffusion
  type(semtune_options) :: options
  type(semtune_plan) :: plan
  integer :: n

  call check(semtune_operator_create('diffusion', source, 0, diffusion))
  call check(semtune_operator_add_output(diffusion, 'w', SEMTUNE_FLUX + SEMTUNE_IN_PLACE))
  call check(semtune_operator_add_output(diffusion, 'energy', SEMTUNE_SUM))
  call check(semtune_operator_add_input(diffusion, 'u', SEMTUNE_FIELD))
  call check(semtune_operator_add_input(diffusion, 'k', SEMTUNE_HOST_SCALAR))
  call check(semtune_options_create(options))
  call check(semtune_options_set_operator(options, diffusion))
  call check(semtune_options_set_basis(options, lx, d, weights, nodes))
  call check(semtune_options_set(options, 'elements', '1'))
  call check(semtune_tune_or_load(lx, plan, options))
  call semtune_options_destroy(options)
  call semtune_operator_destroy(diffusion)

  ! With u = x, the energy is k times the volume of the cube.
  u = spread(nodes, 2, lx**2)
  outputs = [on_device(c_loc(w), bytes), on_device(c_loc(w), 8_c_size_t)]
  inputs = [on_device(c_loc(u), bytes), c_loc(k)]
  call check(semtune_apply(plan, 1, outputs, inputs))
  call check(semtune_copy_to_host(plan, c_loc(energy), outputs(2), 8_c_size_t))
  print '(a, f12.10, 2a)', 'energy ', energy, ' from ', semtune_plan_json(plan)

  do n = 1, size(outputs)
    call check(semtune_free(plan, outputs(n)))
  end do
  call check(semtune_free(plan, inputs(1)))
  call semtune_plan_destroy(plan)

contains

  type(c_ptr) function on_device(host, length)
    type(c_ptr), intent(in) :: host
    integer(c_size_t), intent(in) :: length
    on_device = c_null_ptr
    call check(semtune_allocate(plan, length, on_device))
    call check(semtune_copy_to_device(plan, on_device, host, length))
  end function on_device

  subroutine check(status)
    integer, intent(in) :: status
    if (status == SEMTUNE_SUCCESS) return
    print '(a)', semtune_last_error()
    error stop 1
  end subroutine check

end program own_operator
