module ax_product
  use coefs, only: coef_t
  use mesh, only: mesh_t
  use num_types, only: rp
  use space, only: space_t
  implicit none
  private

  type, public, abstract :: ax_t
  contains
    procedure(compute), nopass, deferred :: compute
  end type

  abstract interface
    subroutine compute(w, u, coef, msh, Xh)
      import
      type(space_t), intent(in) :: Xh
      type(mesh_t), intent(in) :: msh
      type(coef_t), intent(in) :: coef
      real(rp), intent(inout) :: w(Xh%lx, Xh%ly, Xh%lz, msh%nelv)
      real(rp), intent(in) :: u(Xh%lx, Xh%ly, Xh%lz, msh%nelv)
    end subroutine
  end interface
end module

module ax_helm_device
  use ax_product, only: ax_t
  use coefs, only: coef_t
  use device, only: device_get_ptr
  use mesh, only: mesh_t
  use mock
  use num_types, only: rp
  use space, only: space_t
  implicit none
  private

  type, public, extends(ax_t) :: ax_helm_device_t
  contains
    procedure, nopass :: compute
  end type

contains

  subroutine compute(w, u, coef, msh, Xh)
    type(space_t), intent(in) :: Xh
    type(mesh_t), intent(in) :: msh
    type(coef_t), intent(in) :: coef
    real(rp), intent(inout) :: w(Xh%lx, Xh%ly, Xh%lz, msh%nelv)
    real(rp), intent(in) :: u(Xh%lx, Xh%ly, Xh%lz, msh%nelv)
    call plain_helmholtz(device_get_ptr(w), device_get_ptr(u), coef%h1_d, coef%h2_if_used())
    call end_own_run('operator', device_get_ptr(w), size(w))
  end subroutine
end module

module precon
  use num_types, only: rp
  implicit none
  private

  type, public, abstract :: pc_t
  contains
    procedure(solve), deferred :: solve
    procedure(update), deferred :: update
  end type

  abstract interface
    subroutine solve(this, z, r, n)
      import
      class(pc_t), intent(inout) :: this
      integer, intent(in) :: n
      real(rp), intent(inout) :: z(n), r(n)
    end subroutine

    subroutine update(this)
      import
      class(pc_t), intent(inout) :: this
    end subroutine
  end interface
end module

module krylov
  use ax_product, only: ax_t
  use bc_list, only: bc_list_t
  use coefs, only: coef_t
  use field, only: field_t
  use gather_scatter, only: gs_t
  use num_types, only: rp
  use precon, only: pc_t
  implicit none
  private

  type, public :: ksp_monitor_t
    character(18) :: name = ''
    integer :: iter
    real(rp) :: res_start, res_final
    logical :: converged = .false.
  end type

  type, public, abstract :: ksp_t
    class(pc_t), pointer :: M => null()
    real(rp) :: rel_tol, abs_tol
    integer :: max_iter
    logical :: monitor
  contains
    procedure :: ksp_init, is_converged
    procedure(init), deferred :: init
    procedure(solve), deferred :: solve
    procedure(solve_coupled), deferred :: solve_coupled
    procedure(free), deferred :: free
  end type

  abstract interface
    subroutine init(this, n, max_iter, M, rel_tol, abs_tol, monitor)
      import
      class(ksp_t), target, intent(inout) :: this
      integer, intent(in) :: n, max_iter
      class(pc_t), optional, intent(in), target :: M
      real(rp), optional, intent(in) :: rel_tol, abs_tol
      logical, optional, intent(in) :: monitor
    end subroutine

    type(ksp_monitor_t) function solve(this, Ax, x, f, n, coef, blst, gs_h, niter)
      import
      class(ksp_t), intent(inout) :: this
      class(ax_t), intent(in) :: Ax
      type(field_t), intent(inout) :: x
      integer, intent(in) :: n
      real(rp), intent(in) :: f(n)
      type(coef_t), intent(inout) :: coef
      type(bc_list_t), intent(inout) :: blst
      type(gs_t), intent(inout) :: gs_h
      integer, optional, intent(in) :: niter
    end function

    function solve_coupled(this, Ax, x, y, z, fx, fy, fz, n, coef, blstx, blsty, blstz, gs_h, niter)
      import
      class(ksp_t), intent(inout) :: this
      class(ax_t), intent(in) :: Ax
      type(field_t), intent(inout) :: x, y, z
      integer, intent(in) :: n
      real(rp), intent(in) :: fx(n), fy(n), fz(n)
      type(coef_t), intent(inout) :: coef
      type(bc_list_t), intent(inout) :: blstx, blsty, blstz
      type(gs_t), intent(inout) :: gs_h
      integer, optional, intent(in) :: niter
      type(ksp_monitor_t) :: solve_coupled(3)
    end function

    subroutine free(this)
      import
      class(ksp_t), intent(inout) :: this
    end subroutine
  end interface

contains

  subroutine ksp_init(this, max_iter, rel_tol, abs_tol, M, monitor)
    class(ksp_t), target, intent(inout) :: this
    integer, intent(in) :: max_iter
    real(rp), optional, intent(in) :: rel_tol, abs_tol
    class(pc_t), optional, target, intent(in) :: M
    logical, optional, intent(in) :: monitor
    this%max_iter = max_iter
    this%rel_tol = 1e-9_rp
    this%abs_tol = 1e-9_rp
    this%monitor = .false.
    if (present(rel_tol)) this%rel_tol = rel_tol
    if (present(abs_tol)) this%abs_tol = abs_tol
    if (present(M)) this%M => M
    if (present(monitor)) this%monitor = monitor
  end subroutine

  pure logical function is_converged(this, iter, residual)
    class(ksp_t), intent(in) :: this
    integer, intent(in) :: iter
    real(rp), intent(in) :: residual
    is_converged = iter < this%max_iter .and. residual <= this%abs_tol
  end function
end module
