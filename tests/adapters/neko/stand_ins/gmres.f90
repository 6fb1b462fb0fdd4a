! It orthogonalises one vector at a time, and solves the small problem by Gram-Schmidt too, so it shares no
! method with the module.
module gmres_device
  use ax_product, only: ax_t
  use bc_list, only: bc_list_t
  use cg_device, only: cg_device_t
  use coefs, only: coef_t
  use comm, only: pe_size
  use device, only: device_get_ptr, device_map
  use field, only: field_t
  use gather_scatter, only: gs_t
  use krylov, only: ksp_monitor_t
  use mock
  use num_types, only: rp
  implicit none
  private

  type, public, extends(cg_device_t) :: gmres_device_t
    integer :: m_restart = 3
    real(rp), allocatable :: z(:, :), v(:, :)
    type(c_ptr), allocatable :: z_d(:), v_d(:)
    type(c_ptr) :: w_d, r_d
  contains
    procedure :: solve, map_arrays
  end type

contains

  subroutine map_arrays(this, n)
    class(gmres_device_t), intent(inout) :: this
    integer, intent(in) :: n
    integer :: j
    allocate (this%z(n, this%m_restart), this%v(n, this%m_restart), this%z_d(this%m_restart), this%v_d(this%m_restart))
    do j = 1, this%m_restart
      call device_map(this%z(:, j), this%z_d(j), n)
      call device_map(this%v(:, j), this%v_d(j), n)
    end do
    this%w_d = mock_random(n)
    this%r_d = mock_random(n)
  end subroutine

  type(ksp_monitor_t) function solve(this, Ax, x, f, n, coef, blst, gs_h, niter) result(outcome)
    class(gmres_device_t), intent(inout) :: this
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: x
    integer, intent(in) :: n
    real(rp), intent(in) :: f(n)
    type(coef_t), intent(inout) :: coef
    type(bc_list_t), intent(inout) :: blst
    type(gs_t), intent(inout) :: gs_h
    integer, optional, intent(in) :: niter
    real(dp) :: solution(n), r(n), next(n), basis(n, this%m_restart), z(n, this%m_restart), w(n, this%m_restart)
    real(dp) :: mult(n), share
    integer :: i, j
    mult = values_at(coef%mult_d, n)
    solution = 0
    r = values_at(device_get_ptr(f), n)
    outcome = ksp_monitor_t('', 0, real(sqrt(dot(r, r)/coef%volume), rp), 0)
    do while (outcome%iter < niter .and. outcome%res_start > 0)
      j = mod(outcome%iter, this%m_restart) + 1
      if (j == 1) next = r
      do i = 1, j - 1
        next = next - dot(next, basis(:, i))*basis(:, i)
      end do
      basis(:, j) = next/sqrt(dot(next, next))
      call put(this%v_d(j), basis(:, j))
      call this%M%solve(this%z(:, j), this%v(:, j), n)
      call plain_helmholtz(this%w_d, this%z_d(j), coef%h1_d, coef%h2_if_used())
      call plain_join(this%w_d)
      call blst%apply_scalar_device(this%w_d)
      next = values_at(this%w_d, n)
      z(:, j) = values_at(this%z_d(j), n)
      w(:, j) = next
      do i = 1, j - 1
        share = dot(w(:, j), w(:, i))/dot(w(:, i), w(:, i))
        z(:, j) = z(:, j) - share*z(:, i)
        w(:, j) = w(:, j) - share*w(:, i)
      end do
      share = dot(r, w(:, j))/dot(w(:, j), w(:, j))
      solution = solution + share*z(:, j)
      r = r - share*w(:, j)
      outcome%iter = outcome%iter + 1
      outcome%res_final = real(sqrt(dot(r, r)/coef%volume), rp)
      if (outcome%res_final < this%abs_tol) exit
    end do
    outcome%converged = this%is_converged(outcome%iter, outcome%res_final)
    call put(x%x_d, solution)
    call end_own_run('gmres', x%x_d, n)
  contains
    real(dp) function dot(a, b)
      real(dp), intent(in) :: a(n), b(n)
      dot = pe_size*sum(a*mult*b)
    end function
  end function
end module
