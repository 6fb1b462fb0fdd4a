! Stands in front of the fluid's two solvers, whatever they are. It adds the projection to a step's own
! solves, and passes all others on. Neko's interfaces allow no argument to be a target, so an inner
! procedure takes those that need to be.
module semtune_neko_fluid_solves
  use ax_product, only: ax_t
  use bc_list, only: bc_list_t
  use coefs, only: coef_t
  use device, only: device_get_ptr
  use field, only: field_t
  use fluid_pnpn, only: fluid_pnpn_t
  use gather_scatter, only: gs_t
  use gmres_device, only: gmres_device_t
  use krylov, only: ksp_t, ksp_monitor_t
  use num_types, only: rp
  use semtune_neko_gmres_solve, only: solve_by_gmres
  use semtune_neko_operators
  use semtune_neko_projection
  use semtune_neko_solvers
  implicit none
  private
  public :: wrap_solvers

  type, extends(outer_solver) :: fluid_solver
    type(fused_projection), pointer :: projection
  contains
    procedure :: solve => solve_for_pressure
    procedure :: solve_coupled => solve_for_velocity
  end type

contains

  subroutine wrap_solvers(fluid)
    type(fluid_pnpn_t), target, intent(inout) :: fluid
    type(system_t) :: systems(4)
    systems(1)%nekos => fluid%proj_prs
    systems(2)%nekos => fluid%proj_vel%proj_u
    systems(3)%nekos => fluid%proj_vel%proj_v
    systems(4)%nekos => fluid%proj_vel%proj_w
    systems(1)%x => fluid%dp
    systems(2)%x => fluid%du
    systems(3)%x => fluid%dv
    systems(4)%x => fluid%dw
    call for_pressure%take_over(systems(1:1), fluid%proj_prs%activ_step)
    call for_velocity%take_over(systems(2:4), fluid%proj_vel%activ_step)
    call wrap(fluid%ksp_prs, for_pressure)
    call wrap(fluid%ksp_vel, for_velocity)
  end subroutine

  subroutine wrap(solver, projection)
    class(ksp_t), allocatable, intent(inout) :: solver
    type(fused_projection), pointer, intent(in) :: projection
    type(fluid_solver), allocatable :: outer
    allocate (outer)
    outer%projection => projection
    call outer%take_in(solver)
    call move_alloc(outer, solver)
  end subroutine

  logical function is_own_solve(this, x, systems)
    class(fluid_solver), intent(in) :: this
    type(field_t), target, intent(in) :: x
    integer, intent(in) :: systems
    is_own_solve = size(this%projection%systems) == systems .and. associated(this%projection%systems(1)%x, x)
  end function

  subroutine set_system(system, f, conditions)
    type(system_t), intent(inout) :: system
    real(rp), intent(in) :: f(:)
    type(bc_list_t), pointer, intent(in) :: conditions
    system%f = device_get_ptr(f)
    system%conditions => conditions
  end subroutine

  function solve_for_pressure(this, Ax, x, f, n, coef, blst, gs_h, niter) result(ksp_results)
    class(fluid_solver), intent(inout) :: this
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: x
    integer, intent(in) :: n
    real(rp), intent(in) :: f(n)
    type(coef_t), intent(inout) :: coef
    type(bc_list_t), intent(inout) :: blst
    type(gs_t), intent(inout) :: gs_h
    integer, optional, intent(in) :: niter
    type(ksp_monitor_t) :: ksp_results
    call this%pass_settings_on()
    if (is_own_solve(this, x, 1)) then
      call with_targets(blst)
    else
      ksp_results = this%inner%solve(Ax, x, f, n, coef, blst, gs_h, niter)
    end if
  contains
    subroutine with_targets(blst)
      type(bc_list_t), target, intent(inout) :: blst
      type(pressure_operator) :: ours
      call set_system(this%projection%systems(1), f, blst)
      call this%projection%before_solve(of_pressure, 'Pressure', Ax, coef, gs_h)
      if (of_pressure%uniform%is_known /= 0) then
        select type (inner => this%inner)
        type is (gmres_device_t)
          ksp_results = solve_by_gmres(inner, Ax, x, f, n, coef, blst, gs_h, niter)
        class default
          ksp_results = inner%solve(ours, x, f, n, coef, blst, gs_h, niter)
        end select
      else
        ksp_results = this%inner%solve(Ax, x, f, n, coef, blst, gs_h, niter)
      end if
      call this%projection%after_solve(of_pressure, coef, gs_h)
      of_pressure = known_operator()
    end subroutine
  end function

  function solve_for_velocity(this, Ax, x, y, z, fx, fy, fz, n, coef, blstx, blsty, blstz, gs_h, niter) &
    result(ksp_results)
    class(fluid_solver), intent(inout) :: this
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: x, y, z
    integer, intent(in) :: n
    real(rp), intent(in) :: fx(n), fy(n), fz(n)
    type(coef_t), intent(inout) :: coef
    type(bc_list_t), intent(inout) :: blstx, blsty, blstz
    type(gs_t), intent(inout) :: gs_h
    integer, optional, intent(in) :: niter
    type(ksp_monitor_t) :: ksp_results(3)
    call this%pass_settings_on()
    call with_targets(blstx, blsty, blstz, is_own_solve(this, x, 3))
    of_velocity = known_operator()
  contains
    subroutine with_targets(blstx, blsty, blstz, is_own)
      type(bc_list_t), target, intent(inout) :: blstx, blsty, blstz
      logical, intent(in) :: is_own
      if (is_own) then
        call set_system(this%projection%systems(1), fx, blstx)
        call set_system(this%projection%systems(2), fy, blsty)
        call set_system(this%projection%systems(3), fz, blstz)
        call this%projection%before_solve(of_velocity, 'Velocity', Ax, coef, gs_h)
      end if
      ksp_results = this%inner%solve_coupled(Ax, x, y, z, fx, fy, fz, n, coef, blstx, blsty, blstz, gs_h, niter)
      if (is_own) call this%projection%after_solve(of_velocity, coef, gs_h)
    end subroutine
  end function
end module
