module scalar_residual
  use ax_product, only: ax_t
  use coefs, only: coef_t
  use field, only: field_t
  use mesh, only: mesh_t
  use num_types, only: rp
  use space, only: space_t
  implicit none
  private

  type, public, abstract :: scalar_residual_t
  contains
    procedure(for_scalar), nopass, deferred :: compute
  end type

  abstract interface
    subroutine for_scalar(Ax, s, s_res, f_Xh, c_Xh, msh, Xh, lambda, rhocp, bd, dt, n)
      import
      class(ax_t), intent(in) :: Ax
      type(field_t), intent(inout) :: s, s_res
      type(field_t), intent(in) :: f_Xh, lambda
      type(coef_t), intent(inout) :: c_Xh
      type(mesh_t), intent(inout) :: msh
      type(space_t), intent(inout) :: Xh
      real(rp), intent(in) :: rhocp, bd, dt
      integer, intent(in) :: n
    end subroutine
  end interface
end module

module scalar_residual_device
  use ax_product, only: ax_t
  use coefs, only: coef_t
  use device_math, only: device_cfill
  use field, only: field_t
  use mesh, only: mesh_t
  use mock
  use num_types, only: rp
  use scalar_residual, only: scalar_residual_t
  use space, only: space_t
  implicit none
  private

  type, public, extends(scalar_residual_t) :: scalar_residual_device_t
  contains
    procedure, nopass :: compute => for_scalar
  end type

contains

  subroutine for_scalar(Ax, s, s_res, f_Xh, c_Xh, msh, Xh, lambda, rhocp, bd, dt, n)
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: s, s_res
    type(field_t), intent(in) :: f_Xh, lambda
    type(coef_t), intent(inout) :: c_Xh
    type(mesh_t), intent(inout) :: msh
    type(space_t), intent(inout) :: Xh
    real(rp), intent(in) :: rhocp, bd, dt
    integer, intent(in) :: n
    call put(c_Xh%h1_d, values_at(lambda%x_d, n))
    call device_cfill(c_Xh%h2_d, rhocp*(bd/dt), n)
    c_Xh%ifh2 = .true.
    call plain_helmholtz_residual(s_res%x_d, f_Xh%x_d, s%x_d, c_Xh%h1_d, c_Xh%h2_d)
  end subroutine
end module
