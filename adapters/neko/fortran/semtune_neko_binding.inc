! Declares what the adapter's step/fortran.hpp describes.
module semtune_neko_binding
  use, intrinsic :: iso_c_binding
  implicit none

  ! A function that serves a part says with one of these what is left to do.
  integer(c_int), parameter :: nothing = 0, nekos_own_and_ask_again = 1, nekos_own = 2
  ! This is the constant of that name in kernels/catalogue.hpp.
  integer, parameter :: longest_list = 64

  type, bind(c) :: c_callbacks
    type(c_funptr) :: expect = c_null_funptr, send = c_null_funptr, receive = c_null_funptr
    type(c_funptr) :: mask, surface_flow
    type(c_funptr) :: sum_over_ranks = c_null_funptr, largest_over_ranks = c_null_funptr
    type(c_funptr) :: follow
    type(c_ptr) :: second_stream
    integer(c_int) :: mpi_takes_device_memory
  end type

  type, bind(c) :: c_gathering
    type(c_ptr) :: buffer, nodes, points, lengths, offsets
    integer(c_int) :: listed, groups, first_face_point, array_points
  end type

  type, bind(c) :: c_gather_scatter
    type(c_ptr) :: nekos
    type(c_gathering) :: own, shared
  end type

  type, bind(c) :: c_space
    type(c_gather_scatter) :: gather_scatter
    type(c_ptr) :: mult, h1, h2, mass, inverse_mass, g(6), metrics(9)
    real(c_double) :: volume
    integer(c_int) :: lx, elements
    type(c_ptr) :: affine = c_null_ptr
  end type

  type, bind(c) :: c_uniform
    real(c_double) :: h1 = 0, h2 = 0
    integer(c_int) :: is_known = 0
  end type

  type, bind(c) :: c_constants
    real(c_double) :: rho, mu, time_factor
  end type

  type, bind(c) :: c_changes
    integer(c_int) :: geometry, rho, mu, time_factor
    type(c_ptr) :: affine
  end type

  type, bind(c) :: c_solver
    type(c_space) :: space
    type(c_uniform) :: uniform
    type(c_ptr) :: inverse_diagonal
    real(c_double) :: tolerance
    integer(c_int) :: most_iterations
  end type

  type, bind(c) :: c_system
    type(c_ptr) :: x, f, conditions
    real(c_double) :: first_residual = 0, last_residual = 0
    integer(c_int) :: iterations = 0
  end type

  type, bind(c) :: c_gmres
    type(c_space) :: space
    type(c_uniform) :: uniform
    type(c_ptr) :: nekos
    type(c_funptr) :: precondition
    type(c_ptr) :: basis, preconditioned, last_result, residual
    real(c_double) :: tolerance
    integer(c_int) :: most_iterations, restart
  end type

  type, bind(c) :: c_history
    type(c_ptr) :: forces(9), velocities(9), mass
    real(c_double) :: factors(6)
  end type

  type, bind(c) :: c_stored_solutions
    type(c_ptr) :: x, f, conditions, guess, solutions, results, solutions_on_device, results_on_device, factor
    real(c_double) :: first_residual
    integer(c_int) :: count, room
  end type

  type, bind(c) :: c_level
    type(c_space) :: space
    type(c_ptr) :: conditions
    type(c_gather_scatter) :: extended_gather_scatter
    type(c_ptr) :: eigenvectors, inverse_eigenvalues, weight
  end type

  type, bind(c) :: c_multigrid
    type(c_level) :: fine, middle
    type(c_solver) :: coarse
    type(c_ptr) :: coarse_conditions
  end type

  type, bind(c) :: c_pressure_terms
    type(c_ptr) :: p, velocity(3), extrapolated_velocity(3), force(3)
    type(c_ptr) :: symmetry_surface, velocity_surface
    type(c_constants) :: constants
  end type

  ! No logical is passed, since Intel's and NVIDIA's .true. has all its bits set, and is then no
  ! bool to C++.
  interface
    subroutine semtune_neko_expect_start() bind(c)
    end subroutine

    integer(c_int) function semtune_neko_start(is_hip, real_bytes, callbacks) bind(c)
      import
      integer(c_int), value :: is_hip, real_bytes
      type(c_callbacks), intent(in) :: callbacks
    end function

    subroutine semtune_neko_keep(part, reason) bind(c)
      import
      character(kind=c_char), intent(in) :: part(*), reason(*)
    end subroutine

    subroutine semtune_neko_watch(space, constants, changes) bind(c)
      import
      type(c_space), intent(in) :: space
      type(c_constants), intent(in) :: constants
      type(c_changes), intent(out) :: changes
    end subroutine

    integer(c_int) function semtune_neko_advect(number, lx, fine, outputs, velocity, scalar) bind(c)
      import
      integer(c_int), value :: number, lx
      type(c_space), intent(in) :: fine
      type(c_ptr), intent(in) :: outputs(3), velocity(3)
      type(c_ptr), value :: scalar
    end function

    integer(c_int) function semtune_neko_advance(lx, elements, history) bind(c)
      import
      integer(c_int), value :: lx, elements
      type(c_history), intent(in) :: history
    end function

    integer(c_int) function semtune_neko_pressure_residual(space, residual, terms) bind(c)
      import
      type(c_space), intent(in) :: space
      type(c_ptr), value :: residual
      type(c_pressure_terms), intent(in) :: terms
    end function

    integer(c_int) function semtune_neko_velocity_residual(space, uniform, residual, velocity, p, force) bind(c)
      import
      type(c_space), intent(in) :: space
      type(c_uniform), intent(in) :: uniform
      type(c_ptr), intent(in) :: residual(3), velocity(3), force(3)
      type(c_ptr), value :: p
    end function

    integer(c_int) function semtune_neko_helmholtz(space, uniform, w, u) bind(c)
      import
      type(c_space), intent(in) :: space
      type(c_uniform), intent(in) :: uniform
      type(c_ptr), value :: w, u
    end function

    subroutine semtune_neko_weigh_solutions(space, count, projections) bind(c)
      import
      type(c_space), intent(in) :: space
      integer(c_int), value :: count
      type(c_stored_solutions), intent(inout) :: projections(*)
    end subroutine

    integer(c_int) function semtune_neko_project(space, count, projections) bind(c)
      import
      type(c_space), intent(in) :: space
      integer(c_int), value :: count
      type(c_stored_solutions), intent(in) :: projections(*)
    end function

    subroutine semtune_neko_add_solutions(space, uniform, count, projections) bind(c)
      import
      type(c_space), intent(in) :: space
      type(c_uniform), intent(in) :: uniform
      integer(c_int), value :: count
      type(c_stored_solutions), intent(inout) :: projections(*)
    end subroutine

    integer(c_int) function semtune_neko_solve(solver, count, systems) bind(c)
      import
      type(c_solver), intent(in) :: solver
      integer(c_int), value :: count
      type(c_system), intent(inout) :: systems(*)
    end function

    integer(c_int) function semtune_neko_gmres(gmres, system) bind(c)
      import
      type(c_gmres), intent(in) :: gmres
      type(c_system), intent(inout) :: system
    end function

    integer(c_int) function semtune_neko_precondition(multigrid, z, r) bind(c)
      import
      type(c_multigrid), intent(in) :: multigrid
      type(c_ptr), value :: z, r
    end function
  end interface
end module
