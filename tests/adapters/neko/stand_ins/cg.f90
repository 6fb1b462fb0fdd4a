module device_jacobi
  use coefs, only: coef_t
  use mock
  use num_types, only: rp
  use precon, only: pc_t
  implicit none
  private

  type, public, extends(pc_t) :: device_jacobi_t
    real(rp), allocatable :: d(:, :, :, :)
    type(c_ptr) :: d_d
    type(coef_t), pointer :: coef => null()
  contains
    procedure :: solve, update
  end type

contains

  subroutine solve(this, z, r, n)
    class(device_jacobi_t), intent(inout) :: this
    integer, intent(in) :: n
    real(rp), intent(inout) :: z(n), r(n)
    error stop 'the plain loops of CG have their own diagonal'
  end subroutine

  subroutine update(this)
    class(device_jacobi_t), intent(inout) :: this
    diagonals = diagonals + 1
    call plain_diagonal(this%d_d, this%coef%h1_d, this%coef%h2_if_used())
  end subroutine
end module

module cg_device
  use ax_product, only: ax_t
  use bc_list, only: bc_list_t
  use coefs, only: coef_t
  use device, only: device_get_ptr
  use field, only: field_t
  use gather_scatter, only: gs_t
  use krylov, only: ksp_t, ksp_monitor_t
  use mock
  use num_types, only: rp
  use precon, only: pc_t
  implicit none
  private

  type, public, extends(ksp_t) :: cg_device_t
  contains
    procedure :: init, solve, solve_coupled, free
  end type

contains

  subroutine init(this, n, max_iter, M, rel_tol, abs_tol, monitor)
    class(cg_device_t), target, intent(inout) :: this
    integer, intent(in) :: n, max_iter
    class(pc_t), optional, intent(in), target :: M
    real(rp), optional, intent(in) :: rel_tol, abs_tol
    logical, optional, intent(in) :: monitor
    call this%ksp_init(max_iter, rel_tol, abs_tol, M, monitor)
  end subroutine

  type(ksp_monitor_t) function solve(this, Ax, x, f, n, coef, blst, gs_h, niter) result(outcome)
    class(cg_device_t), intent(inout) :: this
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: x
    integer, intent(in) :: n
    real(rp), intent(in) :: f(n)
    type(coef_t), intent(inout) :: coef
    type(bc_list_t), intent(inout) :: blst
    type(gs_t), intent(inout) :: gs_h
    integer, optional, intent(in) :: niter
    real(dp) :: residuals(2)
    integer :: limit
    limit = this%max_iter
    if (present(niter)) limit = niter
    outcome%iter = plain_solve(x%x_d, device_get_ptr(f), coef%h1_d, coef%h2_if_used(), blst%mask(), &
                               real(this%abs_tol, dp), limit, residuals)
    outcome%res_start = real(residuals(1), rp)
    outcome%res_final = real(residuals(2), rp)
    outcome%converged = outcome%iter == 0 .or. this%is_converged(outcome%iter, outcome%res_final)
    call end_own_run('cg', x%x_d, n)
  end function

  function solve_coupled(this, Ax, x, y, z, fx, fy, fz, n, coef, blstx, blsty, blstz, gs_h, niter) result(outcomes)
    class(cg_device_t), intent(inout) :: this
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: x, y, z
    integer, intent(in) :: n
    real(rp), intent(in) :: fx(n), fy(n), fz(n)
    type(coef_t), intent(inout) :: coef
    type(bc_list_t), intent(inout) :: blstx, blsty, blstz
    type(gs_t), intent(inout) :: gs_h
    integer, optional, intent(in) :: niter
    type(ksp_monitor_t) :: outcomes(3)
    outcomes(1) = this%solve(Ax, x, fx, n, coef, blstx, gs_h, niter)
    outcomes(2) = this%solve(Ax, y, fy, n, coef, blsty, gs_h, niter)
    outcomes(3) = this%solve(Ax, z, fz, n, coef, blstz, gs_h, niter)
  end function

  subroutine free(this)
    class(cg_device_t), intent(inout) :: this
    frees = frees + 1
  end subroutine
end module
