! Stands for Neko's solver of the pressure, which the module keeps and gives an operator of its own.
module descent
  use ax_product, only: ax_t
  use bc_list, only: bc_list_t
  use cg_device, only: cg_device_t
  use coefs, only: coef_t
  use device, only: device_get_ptr
  use field, only: field_t
  use gather_scatter, only: gs_t
  use krylov, only: ksp_monitor_t
  use mock
  use num_types, only: rp
  implicit none
  private

  type, public, extends(cg_device_t) :: descent_t
    type(field_t) :: result
  contains
    procedure :: solve
  end type

contains

  ! It takes one step along the right-hand side.
  type(ksp_monitor_t) function solve(this, Ax, x, f, n, coef, blst, gs_h, niter) result(outcome)
    class(descent_t), intent(inout) :: this
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: x
    integer, intent(in) :: n
    real(rp), intent(in) :: f(n)
    type(coef_t), intent(inout) :: coef
    type(bc_list_t), intent(inout) :: blst
    type(gs_t), intent(inout) :: gs_h
    integer, optional, intent(in) :: niter
    real(dp) :: r(n), squares
    call require(.not. (present(niter) .or. blst%is_empty()) .and. gs_h%nlocal > 0, 'the arguments have changed')
    if (.not. allocated(this%result%x)) call this%result%init(x%dof)
    call Ax%compute(this%result%x, f, coef, coef%msh, coef%Xh)
    r = values_at(device_get_ptr(f), n)
    squares = sum(r*values_at(coef%mult_d, n)*r)
    call put(x%x_d, squares/sum(r*values_at(this%result%x_d, n))*r)
    outcome = ksp_monitor_t('', 1, real(sqrt(squares), rp), 0)
  end function
end module
