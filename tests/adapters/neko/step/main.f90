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

program stand_in_neko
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
  neko_user_access%case => C

  call take_step(C, time_state_t(0))
  if (associated(C%user%initialize)) call C%user%initialize(time_state_t(0))
  ! This is what the host has once some hook has changed the density on the device.
  C%fluid%rho%x = 1
  do step = 1, merge(1, 3, is_asked('one-step'))
    call take_step(C, time_state_t(step))
  end do

  select type (fluid => C%fluid)
  type is (fluid_pnpn_t)
    call fluid%adv%free()
    call fluid%ksp_vel%free()
  end select
  call require(frees == 2, "Neko's own types were not freed")
end program
