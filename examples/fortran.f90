! ax_helm from Fortran, on one cube of side 2. The energy of u = x is its volume.
program energy_of_a_cube
  use, intrinsic :: iso_c_binding
  use semtune
  implicit none
  integer, parameter :: lx = 6
  integer(c_size_t), parameter :: bytes = 8 * lx**3
  real(c_double) :: d(lx, lx), weights(lx), nodes(lx)
  real(c_double), target :: host(lx, lx, lx, 5)
  type(c_ptr) :: device(5)
  type(semtune_options) :: options
  type(semtune_plan) :: ax
  integer, parameter :: w = 1, u = 2, h1 = 3, diagonal = 4, zero = 5
  integer :: j, k, n

  call check(semtune_options_create(options))
  call check(semtune_options_set(options, 'elements', '1'))
  call check(semtune_tune_or_load(lx, ax, options))
  call semtune_options_destroy(options)

  call check(semtune_get_basis('gll', lx, d, weights, nodes))
  host = 0
  host(:, :, :, h1) = 1
  do k = 1, lx
    do j = 1, lx
      host(:, j, k, u) = nodes
      host(:, j, k, diagonal) = weights * weights(j) * weights(k)
    end do
  end do
  do n = 1, size(device)
    call check(semtune_allocate(ax, bytes, device(n)))
    call check(semtune_copy_to_device(ax, device(n), c_loc(host(1, 1, 1, n)), bytes))
  end do

  call check(semtune_apply(ax, 1, device([w]), &
                           device([u, h1, diagonal, diagonal, diagonal, zero, zero, zero])))
  call check(semtune_copy_to_host(ax, c_loc(host(1, 1, 1, w)), device(w), bytes))
  print '(a, f12.10, 2a)', 'energy ', sum(host(:, :, :, u) * host(:, :, :, w)), &
    ' from ', semtune_plan_strategy(ax)

  do n = 1, size(device)
    call check(semtune_free(ax, device(n)))
  end do
  call semtune_plan_destroy(ax)

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status == SEMTUNE_SUCCESS) return
    print '(a)', semtune_last_error()
    error stop 1
  end subroutine check

end program energy_of_a_cube
