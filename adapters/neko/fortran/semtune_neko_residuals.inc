! Puts fused kernels in place of the residuals of pressure and velocity. Neko's interfaces allow no
! argument to be a target, so an inner procedure takes those that need to be.
module semtune_neko_residuals
  use, intrinsic :: iso_c_binding
  use ax_helm_device, only: ax_helm_device_t
  use ax_product, only: ax_t
  use coefs, only: coef_t
  use device_math, only: device_cfill
  use facet_normal, only: facet_normal_t
  use field, only: field_t
  use fluid_pnpn, only: fluid_pnpn_t
  use gather_scatter, only: gs_t
  use mesh, only: mesh_t
  use num_types, only: rp
  use pnpn_res_device, only: pnpn_prs_res_device_t, pnpn_vel_res_device_t
  use pnpn_residual, only: pnpn_prs_res_t, pnpn_vel_res_t
  use scalar_pnpn, only: scalar_pnpn_t
  use scalar_residual, only: scalar_residual_t
  use space, only: space_t
  use semtune_neko_binding
  use semtune_neko_operators
  use semtune_neko_projection, only: for_pressure, for_velocity
  use semtune_neko_properties
  use semtune_neko_services
  implicit none
  private
  public :: replace_residuals, wrap_scalar_residual

  ! This one and the last also end the hiding of a property, so they stand in even where they only
  ! call Neko's own.
  type, public, extends(pnpn_prs_res_t) :: fused_pressure_residual
  contains
    procedure, nopass :: compute => pressure_residual
  end type

  type, extends(pnpn_vel_res_t) :: fused_velocity_residual
  contains
    procedure, nopass :: compute => velocity_residual
  end type

  type, public, extends(scalar_residual_t) :: wrapped_scalar_residual
  contains
    procedure, nopass :: compute => residual_of_scalar
  end type

  ! A residual is not passed its own object, so Neko's are kept here.
  class(pnpn_prs_res_t), allocatable :: nekos_for_pressure
  class(scalar_residual_t), allocatable :: nekos_for_scalars

  ! The pressure's residual finds this out, and it holds once the velocity's has run.
  type(known_operator) :: coming

contains

  subroutine replace_residuals(fluid)
    type(fluid_pnpn_t), intent(inout) :: fluid
    type(pnpn_vel_res_device_t) :: plain
    call move_alloc(fluid%prs_res, nekos_for_pressure)
    allocate (fused_pressure_residual :: fluid%prs_res)
    if (same_type_as(fluid%vel_res, plain)) then
      deallocate (fluid%vel_res)
      allocate (fused_velocity_residual :: fluid%vel_res)
    else
      call keep("the velocity's residual", 'the case has the stress formulation, or a type of its own')
    end if
  end subroutine

  subroutine wrap_scalar_residual(scalar)
    type(scalar_pnpn_t), intent(inout) :: scalar
    if (allocated(nekos_for_scalars)) then
      if (.not. same_type_as(scalar%res, nekos_for_scalars)) return
    end if
    call move_alloc(scalar%res, nekos_for_scalars)
    allocate (wrapped_scalar_residual :: scalar%res)
  end subroutine

  logical function fuses_pressure(Ax, coef) result(fuses)
    class(ax_t), intent(in) :: Ax
    type(coef_t), intent(in) :: coef
    type(pnpn_prs_res_device_t) :: plain
    type(ax_helm_device_t) :: helmholtz
    fuses = .false.
    if (.not. (same_type_as(nekos_for_pressure, plain) .and. same_type_as(Ax, helmholtz))) then
      call keep("the pressure's residual", 'the case has the stress formulation, or a type of its own')
    else if (coef%cyclic) then
      call keep("the pressure's residual", 'the case is cyclic, and rotates vectors around each gather-scatter')
    else
      fuses = .true.
    end if
  end function

  subroutine watch(coef, constants)
    type(coef_t), intent(in) :: coef
    type(c_constants), intent(in) :: constants
    type(c_changes) :: changes
    call semtune_neko_watch(space_of(coef, coef%gs_h), constants, changes)
    call note(of_pressure, changes%geometry + changes%rho > 0, .false.)
    call note(coming, changes%geometry + changes%rho + changes%mu > 0, changes%time_factor > 0)
  contains
    ! A change stays on record until a solve has seen it, even if a residual is taken twice.
    subroutine note(known, has_other_coefficients, has_other_time_factor)
      type(known_operator), intent(inout) :: known
      logical, intent(in) :: has_other_coefficients, has_other_time_factor
      known = known_operator(c_uniform(), changes%affine, &
                             has_other_coefficients .or. (known%is_watched .and. known%has_other_coefficients), &
                             has_other_time_factor .or. (known%is_watched .and. known%has_other_time_factor), .true.)
    end subroutine
  end subroutine

  subroutine pressure_residual(p, p_res, u, v, w, u_e, v_e, w_e, f_x, f_y, f_z, c_Xh, gs_Xh, &
                               bc_prs_surface, bc_sym_surface, Ax, bd, dt, mu, rho, event)
    type(field_t), intent(inout) :: p, p_res, u, v, w
    type(field_t), intent(in) :: u_e, v_e, w_e, f_x, f_y, f_z, mu, rho
    type(coef_t), intent(inout) :: c_Xh
    type(gs_t), intent(inout) :: gs_Xh
    type(facet_normal_t), intent(in) :: bc_prs_surface, bc_sym_surface
    class(ax_t), intent(inout) :: Ax
    real(rp), intent(in) :: bd, dt
    type(c_ptr), intent(inout) :: event
    type(c_constants) :: constants
    integer :: next
    call show_again()
    constants = c_constants(rho%x(1, 1, 1, 1), mu%x(1, 1, 1, 1), bd/dt)
    call watch(c_Xh, constants)
    call for_pressure%listen()
    next = nekos_own_and_ask_again
    do while (next == nekos_own_and_ask_again)
      next = nekos_own
      if (fuses_pressure(Ax, c_Xh)) call fuse(gs_Xh, bc_prs_surface, bc_sym_surface)
      if (next /= nothing) call nekos_for_pressure%compute(p, p_res, u, v, w, u_e, v_e, w_e, f_x, f_y, f_z, &
                                                           c_Xh, gs_Xh, bc_prs_surface, bc_sym_surface, Ax, &
                                                           bd, dt, mu, rho, event)
    end do
  contains
    subroutine fuse(gs, velocity_surface, symmetry_surface)
      type(gs_t), target, intent(inout) :: gs
      type(facet_normal_t), target, intent(in) :: velocity_surface, symmetry_surface
      type(c_pressure_terms) :: terms
      ! The solve that follows takes its operator from these.
      call device_cfill(c_Xh%h1_d, 1/rho%x(1, 1, 1, 1), p%dof%size())
      c_Xh%ifh2 = .false.
      of_pressure%uniform = c_uniform(1/rho%x(1, 1, 1, 1), 0, 1)
      terms = c_pressure_terms(p%x_d, [u%x_d, v%x_d, w%x_d], [u_e%x_d, v_e%x_d, w_e%x_d], &
                               [f_x%x_d, f_y%x_d, f_z%x_d], address_of(symmetry_surface), &
                               address_of(velocity_surface), constants)
      next = semtune_neko_pressure_residual(space_of(c_Xh, gs, of_pressure%affine), p_res%x_d, terms)
    end subroutine
  end subroutine

  subroutine velocity_residual(Ax, u, v, w, u_res, v_res, w_res, p, f_x, f_y, f_z, c_Xh, msh, Xh, &
                               mu, rho, bd, dt, n)
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: u, v, w, u_res, v_res, w_res, p
    type(field_t), intent(in) :: f_x, f_y, f_z, mu, rho
    type(coef_t), intent(inout) :: c_Xh
    type(mesh_t), intent(inout) :: msh
    type(space_t), intent(inout) :: Xh
    real(rp), intent(in) :: bd, dt
    integer, intent(in) :: n
    type(pnpn_vel_res_device_t) :: nekos
    type(ax_helm_device_t) :: helmholtz
    integer :: next
    call device_cfill(c_Xh%h1_d, mu%x(1, 1, 1, 1), n)
    call device_cfill(c_Xh%h2_d, rho%x(1, 1, 1, 1)*(bd/dt), n)
    c_Xh%ifh2 = .true.
    of_velocity = coming
    coming = known_operator()
    call for_velocity%listen()
    next = nekos_own_and_ask_again
    do while (next == nekos_own_and_ask_again)
      if (same_type_as(Ax, helmholtz)) then
        of_velocity%uniform = c_uniform(mu%x(1, 1, 1, 1), rho%x(1, 1, 1, 1)*(bd/dt), 1)
        next = semtune_neko_velocity_residual(space_of(c_Xh, c_Xh%gs_h, of_velocity%affine), of_velocity%uniform, &
                                              [u_res%x_d, v_res%x_d, w_res%x_d], [u%x_d, v%x_d, w%x_d], p%x_d, &
                                              [f_x%x_d, f_y%x_d, f_z%x_d])
      else
        call keep("the velocity's residual", 'its operator is not the plain Helmholtz operator')
        next = nekos_own
      end if
      if (next /= nothing) call nekos%compute(Ax, u, v, w, u_res, v_res, w_res, p, f_x, f_y, f_z, c_Xh, msh, &
                                              Xh, mu, rho, bd, dt, n)
    end do
  end subroutine

  subroutine residual_of_scalar(Ax, s, s_res, f_Xh, c_Xh, msh, Xh, lambda, rhocp, bd, dt, n)
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: s, s_res
    type(field_t), intent(in) :: f_Xh, lambda
    type(coef_t), intent(inout) :: c_Xh
    type(mesh_t), intent(inout) :: msh
    type(space_t), intent(inout) :: Xh
    real(rp), intent(in) :: rhocp, bd, dt
    integer, intent(in) :: n
    call show_again()
    call nekos_for_scalars%compute(Ax, s, s_res, f_Xh, c_Xh, msh, Xh, lambda, rhocp, bd, dt, n)
  end subroutine
end module
