! Runs the manual's user file as the program of makeneko does. Step 0 comes before the user's hook, and
! so has Neko's own types. The words of the command line change the case, or make a user's slips.
module users_hooks
  use neko
  implicit none
contains
  subroutine initialize(time)
    type(time_state_t), intent(in) :: time
    print '(a, i0)', "the user's hook ran after step ", time%tstep
  end subroutine

  subroutine set_properties(scheme_name, properties, time)
    character(*), intent(in) :: scheme_name
    type(field_list_t), intent(inout) :: properties
    type(time_state_t), intent(in) :: time
    call dummy_user_material_properties(scheme_name, properties, time)
  end subroutine
end module

! Plays a hook that changes the case for step 1, and then back. Nothing of that step may last.
module changes
  use adv_dealias, only: adv_dealias_t
  use comparison, only: is_other_case
  use mock
  use neko
  use num_types, only: rp
  use set_up, only: coef, mu
  implicit none
  private
  public :: note_advection, change_case

  type(c_ptr) :: gauss_drdx

contains

  subroutine note_advection(C)
    type(case_t), intent(in) :: C
    select type (adv => C%fluid%adv)
    class is (adv_dealias_t)
      gauss_drdx = adv%coef_GL%drdx_d
    end select
  end subroutine

  subroutine change_case(is_changed)
    logical, intent(in) :: is_changed
    real(dp) :: factor
    factor = merge(2.0_dp, 0.5_dp, is_changed)
    is_other_case = is_changed .and. (is_asked('other-mesh') .or. is_asked('other-viscosity'))
    ! A projection that goes back to Neko forgets its solutions.
    if (is_asked('wrong-operator')) is_other_case = is_changed
    if (is_asked('other-viscosity')) mu%x = real(factor, rp)*mu%x
    if (.not. is_asked('other-mesh')) return
    call scale_last_element(coef%G11_d, 4, factor)
    call scale_last_element(gauss_drdx, 6, factor)
  end subroutine

  subroutine scale_last_element(array, lx, factor)
    type(c_ptr), intent(in) :: array
    integer, intent(in) :: lx
    real(dp), intent(in) :: factor
    real(dp) :: values(lx**3, elements)
    values = reshape(values_at(array, size(values)), shape(values))
    values(:, elements) = factor*values(:, elements)
    call put(array, [values])
  end subroutine
end module

program stand_in_neko
  use changes
  use fluid_pnpn, only: fluid_pnpn_t
  use mock, only: frees, is_asked, require
  use neko
  use semtune_neko
  use set_up, only: make_case
  use time_step, only: take_step
  use user
  use users_hooks
  implicit none
  type(case_t), target, save :: C
  integer :: step

  if (is_asked('own-hook')) C%user%initialize => initialize
  if (is_asked('own-properties')) C%user%material_properties => set_properties
  if (.not. is_asked('line-left-out')) call user_setup(C%user)
  if (is_asked('line-twice')) call user_setup(C%user)
  if (is_asked('hook-set-after')) C%user%initialize => initialize
  call semtune_neko_register_types()
  call make_case(C)
  call note_advection(C)
  neko_user_access%case => C

  call take_step(C, time_state_t(0))
  if (associated(C%user%initialize)) call C%user%initialize(time_state_t(0))
  ! This is what the host has once some hook has changed the density on the device.
  C%fluid%rho%x = 1
  do step = 1, merge(1, 3, is_asked('one-step'))
    if (step <= 2) call change_case(step == 1)
    call take_step(C, time_state_t(step))
  end do

  select type (fluid => C%fluid)
  type is (fluid_pnpn_t)
    call fluid%adv%free()
    call fluid%ksp_vel%free()
  end select
  call require(frees == 2, "Neko's own types were not freed")
end program
