module pnpn_residual
  use, intrinsic :: iso_c_binding, only: c_ptr
  use ax_product, only: ax_t
  use coefs, only: coef_t
  use facet_normal, only: facet_normal_t
  use field, only: field_t
  use gather_scatter, only: gs_t
  use mesh, only: mesh_t
  use num_types, only: rp
  use space, only: space_t
  implicit none
  private

  type, public, abstract :: pnpn_prs_res_t
  contains
    procedure(for_pressure), nopass, deferred :: compute
  end type

  type, public, abstract :: pnpn_vel_res_t
  contains
    procedure(for_velocity), nopass, deferred :: compute
  end type

  abstract interface
    subroutine for_pressure(p, p_res, u, v, w, u_e, v_e, w_e, f_x, f_y, f_z, c_Xh, gs_Xh, bc_prs_surface, &
                            bc_sym_surface, Ax, bd, dt, mu, rho, event)
      import
      type(field_t), intent(inout) :: p, p_res, u, v, w
      type(field_t), intent(in) :: u_e, v_e, w_e, f_x, f_y, f_z, mu, rho
      type(coef_t), intent(inout) :: c_Xh
      type(gs_t), intent(inout) :: gs_Xh
      type(facet_normal_t), intent(in) :: bc_prs_surface, bc_sym_surface
      class(ax_t), intent(inout) :: Ax
      real(rp), intent(in) :: bd, dt
      type(c_ptr), intent(inout) :: event
    end subroutine

    subroutine for_velocity(Ax, u, v, w, u_res, v_res, w_res, p, f_x, f_y, f_z, c_Xh, msh, Xh, mu, rho, bd, dt, n)
      import
      class(ax_t), intent(in) :: Ax
      type(field_t), intent(inout) :: u, v, w, u_res, v_res, w_res, p
      type(field_t), intent(in) :: f_x, f_y, f_z, mu, rho
      type(coef_t), intent(inout) :: c_Xh
      type(mesh_t), intent(inout) :: msh
      type(space_t), intent(inout) :: Xh
      real(rp), intent(in) :: bd, dt
      integer, intent(in) :: n
    end subroutine
  end interface
end module

module pnpn_res_device
  use ax_product, only: ax_t
  use coefs, only: coef_t
  use device_math, only: device_cfill
  use facet_normal, only: facet_normal_t
  use field, only: field_t
  use gather_scatter, only: gs_t
  use mesh, only: mesh_t
  use mock
  use num_types, only: rp
  use pnpn_residual, only: pnpn_prs_res_t, pnpn_vel_res_t
  use space, only: space_t
  implicit none
  private

  type, public, extends(pnpn_prs_res_t) :: pnpn_prs_res_device_t
  contains
    procedure, nopass :: compute => for_pressure
  end type

  type, public, extends(pnpn_vel_res_t) :: pnpn_vel_res_device_t
  contains
    procedure, nopass :: compute => for_velocity
  end type

contains

  subroutine for_pressure(p, p_res, u, v, w, u_e, v_e, w_e, f_x, f_y, f_z, c_Xh, gs_Xh, bc_prs_surface, &
                          bc_sym_surface, Ax, bd, dt, mu, rho, event)
    type(field_t), intent(inout) :: p, p_res, u, v, w
    type(field_t), intent(in) :: u_e, v_e, w_e, f_x, f_y, f_z, mu, rho
    type(coef_t), intent(inout) :: c_Xh
    type(gs_t), intent(inout) :: gs_Xh
    type(facet_normal_t), intent(in) :: bc_prs_surface, bc_sym_surface
    class(ax_t), intent(inout) :: Ax
    real(rp), intent(in) :: bd, dt
    type(c_ptr), intent(inout) :: event
    call device_cfill(c_Xh%h1_d, 1/rho%x(1, 1, 1, 1), p%size())
    c_Xh%ifh2 = .false.
    call plain_residual_of_pressure(p_res%x_d, p%x_d, [u%x_d, v%x_d, w%x_d], [u_e%x_d, v_e%x_d, w_e%x_d], &
                                    [f_x%x_d, f_y%x_d, f_z%x_d], bc_sym_surface%weight_d, bc_prs_surface%weight_d, &
                                    real(mu%x(1, 1, 1, 1), dp), real(rho%x(1, 1, 1, 1), dp), real(bd/dt, dp))
    call end_own_run('pressure-residual', p_res%x_d, p%size())
  end subroutine

  subroutine for_velocity(Ax, u, v, w, u_res, v_res, w_res, p, f_x, f_y, f_z, c_Xh, msh, Xh, mu, rho, bd, dt, n)
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: u, v, w, u_res, v_res, w_res, p
    type(field_t), intent(in) :: f_x, f_y, f_z, mu, rho
    type(coef_t), intent(inout) :: c_Xh
    type(mesh_t), intent(inout) :: msh
    type(space_t), intent(inout) :: Xh
    real(rp), intent(in) :: bd, dt
    integer, intent(in) :: n
    call device_cfill(c_Xh%h1_d, mu%x(1, 1, 1, 1), n)
    call device_cfill(c_Xh%h2_d, rho%x(1, 1, 1, 1)*(bd/dt), n)
    c_Xh%ifh2 = .true.
    call plain_helmholtz_residual(u_res%x_d, f_x%x_d, u%x_d, c_Xh%h1_d, c_Xh%h2_d)
    call plain_helmholtz_residual(v_res%x_d, f_y%x_d, v%x_d, c_Xh%h1_d, c_Xh%h2_d)
    call plain_helmholtz_residual(w_res%x_d, f_z%x_d, w%x_d, c_Xh%h1_d, c_Xh%h2_d)
    call plain_subtract_gradient([u_res%x_d, v_res%x_d, w_res%x_d], p%x_d)
    call end_own_run('velocity-residual', w_res%x_d, n)
  end subroutine
end module
