! Puts a fused CG in place of Neko's, which solves for the three velocities together. Neko's
! interfaces allow no argument to be a target, so an inner procedure takes those that need to be.
module semtune_neko_cg
  use, intrinsic :: iso_c_binding
  use ax_helm_device, only: ax_helm_device_t
  use ax_product, only: ax_t
  use bc_list, only: bc_list_t
  use cg_device, only: cg_device_t
  use coefs, only: coef_t
  use device, only: device_get_ptr
  use device_jacobi, only: device_jacobi_t
  use field, only: field_t
  use gather_scatter, only: gs_t
  use krylov, only: ksp_t, ksp_monitor_t
  use num_types, only: rp
  use semtune_neko_binding
  use semtune_neko_operators
  use semtune_neko_services
  use semtune_neko_solvers
  implicit none
  private
  public :: replace_cg, is_plain_cg, solver_of

  type, extends(outer_solver) :: fused_cg
  contains
    procedure :: solve => solve_one
    procedure :: solve_coupled => solve_three
  end type

contains

  logical function is_plain_cg(solver)
    class(ksp_t), intent(in) :: solver
    type(cg_device_t) :: cg
    is_plain_cg = same_type_as(solver, cg) .and. .not. solver%monitor
    if (is_plain_cg) is_plain_cg = is_plain_jacobi(solver%M)
  end function

  subroutine replace_cg(solver, part)
    class(ksp_t), allocatable, intent(inout) :: solver
    character(*), intent(in) :: part
    type(fused_cg), allocatable :: fused
    if (is_plain_cg(solver)) then
      allocate (fused)
      call fused%take_in(solver)
      call move_alloc(fused, solver)
    else
      call keep(part, 'it is not cg with jacobi, or has a monitor')
    end if
  end subroutine

  ! The inverse diagonal is null unless the operator and the preconditioner are the plain ones.
  type(c_solver) function solver_of(ksp, Ax, coef, gs, niter) result(solver)
    class(ksp_t), intent(in) :: ksp
    class(ax_t), intent(in) :: Ax
    type(coef_t), intent(in) :: coef
    type(gs_t), pointer, intent(in) :: gs
    integer, optional, intent(in) :: niter
    type(ax_helm_device_t) :: plain
    solver = c_solver(space_of(coef, gs), c_uniform(), c_null_ptr, ksp%abs_tol, ksp%max_iter)
    if (present(niter)) solver%most_iterations = niter
    select type (jacobi => ksp%M)
    class is (device_jacobi_t)
      if (same_type_as(Ax, plain) .and. is_plain_jacobi(jacobi) .and. .not. ksp%monitor) &
        solver%inverse_diagonal = jacobi%d_d
    end select
  end function

  integer function try_to_solve(this, solver, systems) result(next)
    class(fused_cg), intent(inout) :: this
    type(c_solver), intent(in) :: solver
    type(c_system), intent(inout) :: systems(:)
    call this%pass_settings_on()
    if (c_associated(solver%inverse_diagonal)) then
      next = semtune_neko_solve(solver, size(systems), systems)
    else
      call keep('a solve', 'it is not for the plain Helmholtz operator with jacobi, or has a monitor')
      next = nekos_own
    end if
  end function

  ! Only a right-hand side of zero takes no iteration, and Neko counts that as converged.
  impure elemental type(ksp_monitor_t) function outcome_of(this, system) result(outcome)
    class(fused_cg), intent(in) :: this
    type(c_system), intent(in) :: system
    outcome%iter = system%iterations
    outcome%res_start = real(system%first_residual, rp)
    outcome%res_final = real(system%last_residual, rp)
    outcome%converged = outcome%iter == 0 .or. this%is_converged(outcome%iter, outcome%res_final)
  end function

  function solve_one(this, Ax, x, f, n, coef, blst, gs_h, niter) result(ksp_results)
    class(fused_cg), intent(inout) :: this
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: x
    integer, intent(in) :: n
    real(rp), intent(in) :: f(n)
    type(coef_t), intent(inout) :: coef
    type(bc_list_t), intent(inout) :: blst
    type(gs_t), intent(inout) :: gs_h
    integer, optional, intent(in) :: niter
    type(ksp_monitor_t) :: ksp_results
    call with_targets(blst, gs_h)
  contains
    subroutine with_targets(blst, gs_h)
      type(bc_list_t), target, intent(inout) :: blst
      type(gs_t), target, intent(inout) :: gs_h
      type(c_system) :: systems(1)
      integer :: next
      systems = c_system(x%x_d, device_get_ptr(f), address_of(blst))
      next = nekos_own_and_ask_again
      do while (next == nekos_own_and_ask_again)
        next = try_to_solve(this, solver_of(this, Ax, coef, gs_h, niter), systems)
        if (next /= nothing) ksp_results = this%inner%solve(Ax, x, f, n, coef, blst, gs_h, niter)
      end do
      if (next == nothing) ksp_results = outcome_of(this, systems(1))
    end subroutine
  end function

  function solve_three(this, Ax, x, y, z, fx, fy, fz, n, coef, blstx, blsty, blstz, gs_h, niter) &
    result(ksp_results)
    class(fused_cg), intent(inout) :: this
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: x, y, z
    integer, intent(in) :: n
    real(rp), intent(in) :: fx(n), fy(n), fz(n)
    type(coef_t), intent(inout) :: coef
    type(bc_list_t), intent(inout) :: blstx, blsty, blstz
    type(gs_t), intent(inout) :: gs_h
    integer, optional, intent(in) :: niter
    type(ksp_monitor_t) :: ksp_results(3)
    call with_targets(blstx, blsty, blstz, gs_h)
  contains
    subroutine with_targets(blstx, blsty, blstz, gs_h)
      type(bc_list_t), target, intent(inout) :: blstx, blsty, blstz
      type(gs_t), target, intent(inout) :: gs_h
      type(c_system) :: systems(3)
      type(c_solver) :: solver
      integer :: next
      systems(1) = c_system(x%x_d, device_get_ptr(fx), address_of(blstx))
      systems(2) = c_system(y%x_d, device_get_ptr(fy), address_of(blsty))
      systems(3) = c_system(z%x_d, device_get_ptr(fz), address_of(blstz))
      solver = solver_of(this, Ax, coef, gs_h, niter)
      solver%uniform = of_velocity%uniform
      solver%space%affine = of_velocity%affine
      next = nekos_own_and_ask_again
      do while (next == nekos_own_and_ask_again)
        next = try_to_solve(this, solver, systems)
        if (next /= nothing) ksp_results = this%inner%solve_coupled(Ax, x, y, z, fx, fy, fz, n, coef, blstx, &
                                                                    blsty, blstz, gs_h, niter)
      end do
      if (next == nothing) ksp_results = outcome_of(this, systems)
    end subroutine
  end function
end module
