! Puts semtune's fused kernels in place of the parts of Neko 1.0's time step.
! Give this file to makeneko ahead of the user file, and end user_setup with: call semtune_take_over(user)

! makeneko wants each module that it sees in a file of that name, so the parts are included.
include 'semtune_neko_binding.inc'
include 'semtune_neko_services.inc'
include 'semtune_neko_advection.inc'
include 'semtune_neko_history.inc'
include 'semtune_neko_properties.inc'
include 'semtune_neko_operators.inc'
include 'semtune_neko_projection.inc'
include 'semtune_neko_residuals.inc'
include 'semtune_neko_solvers.inc'
include 'semtune_neko_cg.inc'
include 'semtune_neko_gmres.inc'
include 'semtune_neko_hsmg.inc'
include 'semtune_neko_fluid_solves.inc'

! Decides which of a case's types to replace.
module semtune_neko
  use field_list, only: field_list_t
  use fluid_pnpn, only: fluid_pnpn_t
  use neko_config, only: NEKO_BCKND_CUDA, NEKO_BCKND_HIP
  use scalar_pnpn, only: scalar_pnpn_t
  use time_state, only: time_state_t
  use user_access_singleton, only: neko_user_access
  use user_intf, only: user_t, user_initialize_intf, user_material_properties_intf, &
                       dummy_user_material_properties
  use utils, only: neko_warning
  use semtune_neko_advection, only: replace_advection
  use semtune_neko_binding, only: semtune_neko_expect_start
  use semtune_neko_cg, only: replace_cg
  use semtune_neko_fluid_solves, only: wrap_solvers
  use semtune_neko_history, only: replace_history
  use semtune_neko_hsmg, only: replace_hsmg
  use semtune_neko_operators, only: replace_jacobi
  use semtune_neko_properties, only: hide_if_unchanged
  use semtune_neko_residuals, only: replace_residuals, wrap_scalar_residual, fused_pressure_residual, &
                                    wrapped_scalar_residual
  use semtune_neko_services, only: keep, library_starts
  implicit none
  private
  public :: semtune_take_over, semtune_neko_add_hook, semtune_neko_register_types

  ! A user file may also take the routine from here.
  interface
    subroutine semtune_take_over(user)
      import :: user_t
      type(user_t), intent(inout) :: user
    end subroutine
  end interface

  integer, parameter :: most_points = 24
  logical, parameter :: runs_on_gpu = NEKO_BCKND_HIP + NEKO_BCKND_CUDA > 0
  logical :: has_hook = .false.
  procedure(user_initialize_intf), pointer :: users_initialization => null()

contains

  subroutine semtune_neko_add_hook(user)
    type(user_t), intent(inout) :: user
    if (associated(user%initialize, initialize_and_replace)) return
    has_hook = .true.
    users_initialization => user%initialize
    user%initialize => initialize_and_replace
    if (runs_on_gpu) call semtune_neko_expect_start()
  end subroutine

  ! The program that makeneko writes calls a routine of this name after user_setup.
  subroutine semtune_neko_register_types()
    if (.not. has_hook) call neko_warning("semtune's module replaces nothing, since user_setup does not end &
                                          &with: call semtune_take_over(user)")
  end subroutine

  ! The user's own routine comes first, so that a type which it has put in place is left alone.
  subroutine initialize_and_replace(time)
    type(time_state_t), intent(in) :: time
    integer :: n
    if (associated(users_initialization)) call users_initialization(time)
    if (.not. runs_on_gpu) then
      call neko_warning('semtune replaces nothing, since this Neko is not built for HIP or CUDA')
      return
    end if
    if (.not. library_starts()) return
    if (.not. associated(neko_user_access%case)) then
      call keep('the time step', 'the program has not given its case to neko_user_access')
      return
    end if
    associate (case => neko_user_access%case)
      if (case%fluid%msh%gdim /= 3 .or. case%fluid%Xh%lx + 2 > most_points) then
        call keep('the time step', 'the mesh is not three-dimensional, or the order is over 21')
        return
      end if
      select type (fluid => case%fluid)
      type is (fluid_pnpn_t)
        call replace_in_fluid(fluid)
      class default
        call keep('the fluid', 'its scheme is not pnpn')
      end select
      if (.not. allocated(case%scalars)) return
      do n = 1, size(case%scalars%scalar_fields)
        select type (scalar => case%scalars%scalar_fields(n))
        type is (scalar_pnpn_t)
          call replace_in_scalar(scalar)
        class default
          call keep('the scalar '//trim(scalar%name), 'its scheme is not pnpn')
        end select
      end do
    end associate
  end subroutine

  subroutine replace_in_fluid(fluid)
    type(fluid_pnpn_t), target, intent(inout) :: fluid
    type(fused_pressure_residual) :: ours
    if (same_type_as(fluid%prs_res, ours)) return
    call replace_advection(fluid%adv, 'the advection', most_points)
    call replace_history(fluid)
    call replace_residuals(fluid)
    call replace_jacobi(fluid%pc_vel, fluid%ksp_vel)
    call replace_cg(fluid%ksp_vel, 'the velocity solver')
    call replace_hsmg(fluid)
    call wrap_solvers(fluid)
    call replace_properties(fluid%user_material_properties, "the density's copy to the host")
  end subroutine

  subroutine replace_in_scalar(scalar)
    type(scalar_pnpn_t), intent(inout) :: scalar
    type(wrapped_scalar_residual) :: ours
    if (same_type_as(scalar%res, ours)) return
    call replace_advection(scalar%adv, 'the advection of '//trim(scalar%name), most_points)
    call wrap_scalar_residual(scalar)
    call replace_cg(scalar%ksp, 'the solver of '//trim(scalar%name))
    call replace_properties(scalar%user_material_properties, "the heat capacity's copy to the host")
  end subroutine

  subroutine replace_properties(hook, part)
    procedure(user_material_properties_intf), pointer, intent(inout) :: hook
    character(*), intent(in) :: part
    if (associated(hook, dummy_user_material_properties)) then
      hook => spare_copy
    else
      call keep(part, 'the user file sets the material properties')
    end if
  end subroutine

  ! The first property is the one that Neko copies. It is hidden only while the residual is still
  ! the module's, since that is what shows it again.
  subroutine spare_copy(scheme_name, properties, time)
    character(*), intent(in) :: scheme_name
    type(field_list_t), intent(inout) :: properties
    type(time_state_t), intent(in) :: time
    type(fused_pressure_residual) :: for_pressure
    type(wrapped_scalar_residual) :: for_scalar
    integer :: n
    call dummy_user_material_properties(scheme_name, properties, time)
    select type (fluid => neko_user_access%case%fluid)
    type is (fluid_pnpn_t)
      if (associated(fluid%rho, properties%items(1)%ptr) .and. same_type_as(fluid%prs_res, for_pressure)) &
        call hide_if_unchanged(fluid%rho)
    end select
    if (.not. allocated(neko_user_access%case%scalars)) return
    do n = 1, size(neko_user_access%case%scalars%scalar_fields)
      select type (scalar => neko_user_access%case%scalars%scalar_fields(n))
      type is (scalar_pnpn_t)
        if (associated(scalar%cp, properties%items(1)%ptr) .and. same_type_as(scalar%res, for_scalar)) &
          call hide_if_unchanged(scalar%cp)
      end select
    end do
  end subroutine
end module

! It stands outside the modules, so that a user file needs no `use` for it.
subroutine semtune_take_over(user)
  use semtune_neko, only: semtune_neko_add_hook
  use user_intf, only: user_t
  implicit none
  type(user_t), intent(inout) :: user
  call semtune_neko_add_hook(user)
end subroutine
