! Takes the fluid's solves through the projection several times, so that its spaces fill and start again.
module projected_solves
  use comparison
  use fluid_pnpn, only: fluid_pnpn_t
  use krylov, only: ksp_monitor_t
  use mock
  use neko
  use projection, only: dt_last_change
  use set_up
  implicit none
  private
  public :: solve_in_turns

contains

  subroutine solve_in_turns(fluid, time)
    type(fluid_pnpn_t), target, intent(inout) :: fluid
    type(time_state_t), intent(inout) :: time
    integer :: turn
    ! The first turn clears the spaces, and the second is the first to be kept.
    do turn = 1, 6
      dt_last_change = turn - 1
      time%tstep = turn + 1
      call solve_for_pressure(fluid, time%tstep)
      call solve_for_velocity(fluid, time%tstep)
    end do
    call end_part('projected solves')
  end subroutine

  ! Each is near the one before, as in a run.
  subroutine set_right_side(k, tstep)
    integer, intent(in) :: k, tstep
    call put(residual(k)%x_d, values_at(source(k)%x_d, n) + 0.1_dp*cos(tstep*values_at(velocity(k)%x_d, n)))
    call plain_join(residual(k)%x_d)
    call conditions(k)%apply_scalar_device(residual(k)%x_d)
  end subroutine

  subroutine solve_for_pressure(fluid, tstep)
    type(fluid_pnpn_t), target, intent(inout) :: fluid
    integer, intent(in) :: tstep
    type(ksp_monitor_t) :: outcome
    call make_pressure_residual(fluid)
    call set_right_side(1, tstep)
    call fluid%proj_prs%pre_solving(residual(1), tstep, coef)
    outcome = fluid%ksp_prs%solve(Ax_plain, fluid%dp, residual(1)%x, n, coef, conditions(1), coef%gs_h)
    call fluid%proj_prs%post_solving(fluid%dp, Ax_plain, coef, conditions(1), tstep)
    call compare('the projected pressure', [values_at(fluid%dp%x_d, n), real(outcome%res_start, dp)])
    call compare("the pressure's space", [real(fluid%proj_prs%m, dp)])
    if (tstep > 3) call compare('the logged residual', [real(fluid%proj_prs%proj_res, dp)])
  end subroutine

  ! The third component is zero, as in a plane flow, and so is never kept.
  subroutine solve_for_velocity(fluid, tstep)
    type(fluid_pnpn_t), target, intent(inout) :: fluid
    integer, intent(in) :: tstep
    type(ksp_monitor_t) :: outcomes(3)
    call make_velocity_residual(fluid)
    call set_right_side(1, tstep)
    call set_right_side(2, tstep)
    call put(residual(3)%x_d, spread(0.0_dp, 1, n))
    associate (u => fluid%proj_vel%proj_u, v => fluid%proj_vel%proj_v, w => fluid%proj_vel%proj_w)
      call u%pre_solving(residual(1), tstep, coef)
      call v%pre_solving(residual(2), tstep, coef)
      call w%pre_solving(residual(3), tstep, coef)
      call fluid%pc_vel%update()
      outcomes = fluid%ksp_vel%solve_coupled(Ax_vel, fluid%du, fluid%dv, fluid%dw, residual(1)%x, residual(2)%x, &
                                             residual(3)%x, n, coef, conditions(1), conditions(2), conditions(3), &
                                             coef%gs_h, 2)
      if (tstep > fluid%proj_vel%activ_step) then
        call u%post_solving(fluid%du, Ax_vel, coef, conditions(1), tstep)
        call v%post_solving(fluid%dv, Ax_vel, coef, conditions(2), tstep)
        call w%post_solving(fluid%dw, Ax_vel, coef, conditions(3), tstep)
      end if
      call compare('the projected velocity', [values_at(fluid%du%x_d, n), values_at(fluid%dv%x_d, n), &
                                              values_at(fluid%dw%x_d, n), real(outcomes%res_start, dp)])
      call compare("the velocity's spaces", real([u%m, v%m, w%m], dp))
    end associate
  end subroutine
end module
