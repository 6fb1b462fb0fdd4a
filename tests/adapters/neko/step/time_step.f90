! Calls the parts of a step in Neko's order. Every step starts from the same values.
module time_step
  use any_scheme, only: scheme_t
  use cfl_numbers, only: ask_for_cfl
  use comparison
  use device, only: device_memcpy, DEVICE_TO_HOST
  use field, only: field_t
  use fluid_pnpn, only: fluid_pnpn_t
  use krylov, only: ksp_monitor_t
  use mock
  use neko
  use num_types, only: rp
  use projected_solves, only: solve_in_turns
  use scalar_pnpn, only: scalar_pnpn_t
  use set_up
  implicit none
  private
  public :: take_step

contains

  subroutine take_step(C, time)
    type(case_t), target, intent(inout) :: C
    type(time_state_t), intent(in) :: time
    integer :: k
    call start_step(time%tstep)
    call ask_for_cfl()
    select type (fluid => C%fluid)
    type is (fluid_pnpn_t)
      call advect_velocity(fluid)
      call advance_history(fluid)
      call update_properties(fluid, fluid%rho, time)
      call step_pressure(fluid)
      if (.not. is_asked('projection')) call solve_for_pressure(fluid)
      call step_velocity(fluid)
      if (is_asked('projection')) call solve_in_turns(fluid, C%time)
    end select
    select type (scalars => C%scalars%scalar_fields)
    type is (scalar_pnpn_t)
      do k = 1, size(scalars)
        call step_scalar(scalars(k), extrapolated(k), C%fluid%rho, time)
      end do
    end select
  end subroutine

  subroutine advect_velocity(fluid)
    type(fluid_pnpn_t), intent(inout) :: fluid
    integer :: k
    do k = 1, 3
      call put(force(k)%x_d, values_at(source(k)%x_d, n))
    end do
    call fluid%adv%compute(velocity(1), velocity(2), velocity(3), force(1), force(2), force(3), coef%Xh, coef, n)
    call compare_three('the advection', force)
    call end_part('advection')
  end subroutine

  ! The second turn has the order of a run's first steps, and must leave the oldest velocity out.
  subroutine advance_history(fluid)
    type(fluid_pnpn_t), intent(inout) :: fluid
    real(rp), parameter :: factors(4) = [0.75_rp, -0.5_rp, 0.25_rp, 0.125_rp]
    type(c_ptr) :: earlier(6)
    integer :: k, order
    earlier = [fluid%abx1%x_d, fluid%aby1%x_d, fluid%abz1%x_d, fluid%abx2%x_d, fluid%aby2%x_d, fluid%abz2%x_d]
    do k = 1, 6
      call put(earlier(k), cos(k*values_at(p%x_d, n)))
    end do
    do order = 3, 2, -1
      call fluid%makeabf%compute_fluid(fluid%abx1, fluid%aby1, fluid%abz1, fluid%abx2, fluid%aby2, fluid%abz2, &
                                       force(1)%x, force(2)%x, force(3)%x, 1.5_rp, factors, n)
      call fluid%makebdf%compute_fluid(lags(1), lags(2), lags(3), force(1)%x, force(2)%x, force(3)%x, velocity(1), &
                                       velocity(2), velocity(3), lambda%x, 1.5_rp, 2.0_rp, factors, order, n)
    end do
    call compare_three('the history', force)
    call compare('the earlier forces', [(values_at(earlier(k), n), k=1, 6)])
    call end_part('history')
  end subroutine

  ! The solves restart and reach their limit, stop by the tolerance, and have nothing to solve for.
  subroutine solve_for_pressure(fluid)
    type(fluid_pnpn_t), intent(inout) :: fluid
    type(ksp_monitor_t) :: outcome
    fluid%ksp_prs%abs_tol = 0
    call solve_once(1.0_dp, 5)
    call require(outcome%iter == 5 .and. .not. outcome%converged, 'the limit was not reached')
    fluid%ksp_prs%abs_tol = outcome%res_start
    call solve_once(1.0_dp, 1)
    call solve_once(0.0_dp, 0)
    call end_part('pressure solve')
  contains
    subroutine solve_once(factor, iterations)
      real(dp), intent(in) :: factor
      integer, intent(in) :: iterations
      call make_pressure_residual(fluid)
      call plain_join(residual(1)%x_d)
      call conditions(1)%apply_scalar_device(residual(1)%x_d)
      call multiply(residual(1), factor)
      outcome = fluid%ksp_prs%solve(Ax_plain, fluid%dp, residual(1)%x, n, coef, conditions(1), coef%gs_h, 5)
      call require(outcome%iter == iterations, 'the solve has taken other iterations')
      call compare('the pressure', fluid%dp)
      call compare('the pressure', outcome)
    end subroutine
  end subroutine

  subroutine update_properties(scheme, first, time)
    class(scheme_t), intent(inout) :: scheme
    type(field_t), pointer, intent(in) :: first
    type(time_state_t), intent(in) :: time
    values_copied_to_host = 0
    call scheme%user_material_properties(scheme%name, scheme%material_properties, time)
    call device_memcpy(first%x, first%x_d, first%size(), DEVICE_TO_HOST, sync=.false.)
    call say('copied', values_copied_to_host)
  end subroutine

  subroutine step_pressure(fluid)
    type(fluid_pnpn_t), intent(inout) :: fluid
    integer :: waits
    call spoil(residual)
    waits = mock_waits()
    call make_pressure_residual(fluid)
    call say('waits', mock_waits() - waits)
    call require(fluid%rho%size() == n, 'the density is not whole')
    call compare("the pressure's residual", residual(1))
    call compare("the pressure's operator", [values_at(coef%h1_d, n), merge(1.0_dp, 0.0_dp, coef%ifh2)])
    call end_part('pressure residual')

    updates = 0
    call fluid%pc_prs%update()
    call require(updates == 1, "Neko's hsmg was not updated")
    ! The coarse solve stops at its limit, and then by its tolerance before the host has looked.
    call plain_join(residual(1)%x_d)
    call precondition(fluid, 100.0_dp)
    call precondition(fluid, 1e-6_dp)
    call end_part('hsmg')
  end subroutine

  ! The residual is not masked, so it shows whether hsmg masks a copy of it.
  subroutine precondition(fluid, factor)
    type(fluid_pnpn_t), intent(inout) :: fluid
    real(dp), intent(in) :: factor
    integer :: waits
    call multiply(residual(1), factor)
    call spoil(change)
    waits = mock_waits()
    call fluid%ksp_prs%M%solve(change(1)%x, residual(1)%x, n)
    call say('waits', mock_waits() - waits)
    call compare("hsmg's result", change(1))
    call compare("hsmg's argument", residual(1))
  end subroutine

  subroutine step_velocity(fluid)
    type(fluid_pnpn_t), intent(inout) :: fluid
    real(dp), parameter :: sizes(3) = [100.0_dp, 1e-4_dp, 1.0_dp]
    type(ksp_monitor_t) :: outcomes(3)
    integer :: k
    call make_velocity_residual(fluid)
    call compare_three("the velocity's residual", residual)
    call end_part('velocity residual')

    do k = 1, 3
      call plain_join(residual(k)%x_d)
      call conditions(k)%apply_scalar_device(residual(k)%x_d)
      call multiply(residual(k), sizes(k))
    end do
    diagonals = 0
    call fluid%pc_vel%update()
    call say('diagonals', diagonals)
    sums_over_ranks = 0
    outcomes = solve_velocity(fluid, fluid%ksp_vel%max_iter)
    call require(all(outcomes%converged .and. outcomes%iter /= cshift(outcomes%iter, 1)), 'two systems stopped together')
    if (sums_over_ranks > 0) call say('sums beyond two for each iteration', sums_over_ranks - 2*maxval(outcomes%iter))

    ! This one follows no residual, as those for a flow rate do.
    call multiply(residual(2), 0.0_dp)
    outcomes = solve_velocity(fluid, 2)
    call require(all(outcomes%iter == [3, 0, 3] .and. (outcomes%converged .eqv. [.false., .true., .false.])), &
                 'the limit was not reached')
    call end_part('velocity solve')
  end subroutine

  function solve_velocity(fluid, limit) result(outcomes)
    type(fluid_pnpn_t), intent(inout) :: fluid
    integer, intent(in) :: limit
    type(ksp_monitor_t) :: outcomes(3)
    integer :: k
    call spoil(change)
    outcomes = fluid%ksp_vel%solve_coupled(Ax_vel, change(1), change(2), change(3), residual(1)%x, residual(2)%x, &
                                           residual(3)%x, n, coef, conditions(1), conditions(2), conditions(3), &
                                           coef%gs_h, limit)
    call compare_three('the velocity', change)
    do k = 1, 3
      call compare('the velocity', outcomes(k))
    end do
  end function

  subroutine step_scalar(scalar, s, rho, time)
    type(scalar_pnpn_t), intent(inout) :: scalar
    type(field_t), intent(inout) :: s
    type(field_t), intent(in) :: rho
    type(time_state_t), intent(in) :: time
    type(ksp_monitor_t) :: outcome
    call scalar%adv%compute_scalar(velocity(1), velocity(2), velocity(3), s, force(1), coef%Xh, coef, n)
    call compare('the advection of '//scalar%name, force(1))
    call end_part(scalar%name//' advection')

    call update_properties(scalar, scalar%cp, time)
    call scalar%res%compute(Ax_plain, s, residual(1), force(1), coef, coef%msh, coef%Xh, lambda, &
                            rho%x(1, 1, 1, 1)*scalar%cp%x(1, 1, 1, 1), bd, dt, n)
    call require(scalar%cp%size() == n, 'the heat capacity is not whole')
    call plain_join(residual(1)%x_d)
    call conditions(1)%apply_scalar_device(residual(1)%x_d)
    call multiply(residual(1), 0.1_dp)
    call scalar%pc%update()
    outcome = scalar%ksp%solve(Ax_plain, change(1), residual(1)%x, n, coef, conditions(1), coef%gs_h)
    call compare(scalar%name, change(1))
    call compare(scalar%name, outcome)
    call end_part(scalar%name//' solve')
  end subroutine

  subroutine compare_three(what, fields)
    character(*), intent(in) :: what
    type(field_t), intent(in) :: fields(3)
    integer :: k
    do k = 1, 3
      call compare(what, fields(k))
    end do
  end subroutine

  ! An output must not pass for what an earlier step has left in it.
  subroutine spoil(fields)
    type(field_t), intent(in) :: fields(3)
    integer :: k
    do k = 1, 3
      call put(fields(k)%x_d, spread(7.0_dp, 1, n))
    end do
  end subroutine

  subroutine multiply(f, factor)
    type(field_t), intent(in) :: f
    real(dp), intent(in) :: factor
    call put(f%x_d, factor*values_at(f%x_d, n))
  end subroutine
end module
