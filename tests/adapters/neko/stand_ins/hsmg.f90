module schwarz
  use, intrinsic :: iso_c_binding, only: c_ptr
  use bc_list, only: bc_list_t
  use gather_scatter, only: gs_t
  implicit none
  private

  type :: fdm_t
    type(c_ptr) :: s_d, d_d
  end type

  type, public :: schwarz_t
    type(c_ptr) :: wt_d
    type(gs_t) :: gs_schwarz
    type(fdm_t) :: fdm
    type(bc_list_t), pointer :: bclst => null()
    type(gs_t), pointer :: gs_h => null()
  end type
end module

module hsmg
  use ax_helm_device, only: ax_helm_device_t
  use ax_product, only: ax_t
  use bc_list, only: bc_list_t
  use cg_device, only: cg_device_t
  use coefs, only: coef_t, init_coef
  use device, only: device_get_ptr
  use device_jacobi, only: device_jacobi_t
  use gather_scatter, only: gs_t
  use krylov, only: ksp_t
  use mock
  use num_types, only: rp
  use precon, only: pc_t
  use schwarz, only: schwarz_t
  use space, only: space_t
  implicit none
  private

  real(rp), parameter :: coarse_tolerance = 0.5_rp

  type :: multigrid_t
    type(gs_t), pointer :: gs_h => null()
    type(coef_t), pointer :: coef => null()
    type(bc_list_t), pointer :: bclst => null()
    type(schwarz_t), pointer :: schwarz => null()
  end type

  type, public, extends(pc_t) :: hsmg_t
    type(multigrid_t), allocatable :: grids(:)
    type(space_t) :: Xh_mg
    type(coef_t) :: c_crs, c_mg
    class(ksp_t), allocatable :: crs_solver
    class(pc_t), allocatable :: pc_crs
    class(ax_t), allocatable :: ax
    ! The coarse grid has four unknowns, so this stops short of its solution.
    integer :: niter = 3
  contains
    procedure :: init, solve, update
  end type

contains

  subroutine init(this, coef)
    class(hsmg_t), target, intent(inout) :: this
    type(coef_t), target, intent(inout) :: coef
    call init_coef(this%c_crs, 2)
    call init_coef(this%c_mg, 3)
    this%Xh_mg = this%c_mg%Xh
    this%grids = [grid_on(this%c_crs), grid_on(this%c_mg), grid_on(coef)]
    allocate (ax_helm_device_t :: this%ax)
    if (is_asked('tamg')) return
    allocate (this%pc_crs, source=device_jacobi_t(d_d=array_of(2, 'diagonal')))
    allocate (cg_device_t :: this%crs_solver)
    call this%crs_solver%init(0, 1000, this%pc_crs, abs_tol=coarse_tolerance)
  end subroutine

  type(multigrid_t) function grid_on(coef) result(grid)
    type(coef_t), target, intent(inout) :: coef
    grid%coef => coef
    grid%gs_h => coef%gs_h
    allocate (grid%bclst)
    associate (lx => coef%Xh%lx)
      call grid%bclst%init(lx, 'off_floor')
      if (lx == 2) return
      allocate (grid%schwarz)
      grid%schwarz%bclst => grid%bclst
      grid%schwarz%gs_h => grid%gs_h
      grid%schwarz%wt_d = array_of(lx, 'weight')
      grid%schwarz%fdm%s_d = array_of(lx, 's')
      grid%schwarz%fdm%d_d = array_of(lx, 'd')
      call grid%schwarz%gs_schwarz%init(lx + 2)
    end associate
  end function

  subroutine solve(this, z, r, n)
    class(hsmg_t), intent(inout) :: this
    integer, intent(in) :: n
    real(rp), intent(inout) :: z(n), r(n)
    call plain_precondition(device_get_ptr(z), device_get_ptr(r), real(coarse_tolerance, dp), this%niter)
    call end_own_run('hsmg', device_get_ptr(z), n)
  end subroutine

  subroutine update(this)
    class(hsmg_t), intent(inout) :: this
    updates = updates + 1
  end subroutine
end module
