! Declares as much of Neko as include/semtune/semtune_neko.f90 uses, so that a compiler can check that
! file. Nothing here can run. scripts/test-fortran makes each of Neko's modules a name for this one.
module neko_declarations
  use, intrinsic :: iso_c_binding, only: c_ptr, c_double
  implicit none

  integer, parameter :: rp = c_double, NEKO_BCKND_HIP = 1, NEKO_BCKND_CUDA = 0, GS_OP_ADD = 1
  integer :: pe_rank, pe_size, NEKO_COMM, MPI_IN_PLACE, MPI_DOUBLE_PRECISION, MPI_SUM
  type(c_ptr) :: glb_cmd_queue
  external :: MPI_Allreduce, device_associate, device_cfill, neko_warning
  type(c_ptr), external :: device_get_ptr

  type :: json_file
  end type

  type :: space_t
    integer :: lx
  end type

  type :: mesh_t
    integer :: nelv, gdim
  end type

  type :: dofmap_t
  contains
    procedure, nopass :: size => any_count
  end type

  type :: field_t
    real(rp), allocatable :: x(:, :, :, :)
    type(c_ptr) :: x_d
    type(dofmap_t), pointer :: dof
  end type

  type :: gs_backend_t
    type(c_ptr) :: gs_stream
  end type

  type :: gs_t
    class(gs_backend_t), allocatable :: bcknd
    procedure(), pointer, nopass :: op
  end type

  type :: coef_t
    type(c_ptr) :: mult_d, h1_d, h2_d, B_d, Binv_d, G11_d, G22_d, G33_d, G12_d, G13_d, G23_d
    type(c_ptr) :: drdx_d, dsdx_d, dtdx_d, drdy_d, dsdy_d, dtdy_d, drdz_d, dsdz_d, dtdz_d
    real(rp) :: volume
    logical :: ifh2
    type(space_t), pointer :: Xh
    type(mesh_t), pointer :: msh
    type(gs_t), pointer :: gs_h
  end type

  type :: facet_normal_t
    integer, allocatable :: msk(:)
    procedure(), pointer, nopass :: apply_scalar_dev, apply_surfvec_dev
  end type

  type :: condition_t
    class(facet_normal_t), pointer :: bcp
  end type

  type :: bc_list_t
    type(condition_t), allocatable :: bc(:)
    integer :: n
  end type

  type :: ax_t
  end type

  type, extends(ax_t) :: ax_helm_device_t
  end type

  type :: advection_t
  contains
    procedure :: compute => advect_velocity
    procedure :: compute_scalar => advect_scalar
    procedure :: free => free_advection
  end type

  type, extends(advection_t) :: adv_dealias_t
    type(coef_t) :: coef_GL
    type(coef_t), pointer :: coef_GLL
    type(space_t) :: Xh_GL
    type(space_t), pointer :: Xh_GLL
  end type

  type :: pnpn_prs_res_t
  contains
    procedure, nopass :: compute => pressure_residual
  end type

  type, extends(pnpn_prs_res_t) :: pnpn_prs_res_device_t
  end type

  type :: pnpn_vel_res_t
  contains
    procedure, nopass :: compute => velocity_residual
  end type

  type, extends(pnpn_vel_res_t) :: pnpn_vel_res_device_t
  end type

  type :: pc_t
  contains
    procedure :: solve => precondition
    procedure :: update => update_preconditioner
  end type

  type, extends(pc_t) :: device_jacobi_t
    type(c_ptr) :: d_d
  end type

  type :: ksp_monitor_t
    integer :: iter
    real(rp) :: res_start, res_final
  end type

  type :: ksp_t
    class(pc_t), pointer :: M
    real(rp) :: rel_tol, abs_tol
    integer :: max_iter
    logical :: monitor
  contains
    procedure :: ksp_init
    procedure :: solve => solve_one
    procedure :: solve_coupled => solve_three
    procedure :: free => free_solver
  end type

  type, extends(ksp_t) :: cg_device_t
  end type

  type :: fdm_t
    type(c_ptr) :: s_d, d_d
  end type

  type :: schwarz_t
    type(c_ptr) :: wt_d
    type(gs_t) :: gs_schwarz
    type(fdm_t) :: fdm
    type(bc_list_t), pointer :: bclst
    type(gs_t), pointer :: gs_h
  end type

  type :: multigrid_t
    type(gs_t), pointer :: gs_h
    type(coef_t), pointer :: coef
    type(bc_list_t), pointer :: bclst
    type(schwarz_t), pointer :: schwarz
  end type

  type, extends(pc_t) :: hsmg_t
    type(multigrid_t), allocatable :: grids(:)
    type(space_t) :: Xh_mg
    type(coef_t) :: c_crs
    class(ksp_t), allocatable :: crs_solver
    class(ax_t), allocatable :: ax
    integer :: niter
  end type

  type :: fluid_scheme_t
    type(space_t) :: Xh
    class(ksp_t), allocatable :: ksp_vel, ksp_prs
    class(pc_t), allocatable :: pc_prs
  end type

  type, extends(fluid_scheme_t) :: fluid_pnpn_t
    class(advection_t), allocatable :: adv
    class(ax_t), allocatable :: Ax_vel, Ax_prs
    class(pnpn_prs_res_t), allocatable :: prs_res
    class(pnpn_vel_res_t), allocatable :: vel_res
  end type

  type :: scalar_t
    class(advection_t), allocatable :: adv
    class(ksp_t), allocatable :: ksp
  end type

  type :: case_t
    class(fluid_scheme_t), allocatable :: fluid
    type(scalar_t), allocatable :: scalar
  end type

  type :: executor_t
    type(case_t), pointer :: case
  end type

  type(executor_t) :: neko_simcomps

  type :: user_t
    procedure(user_initialize_modules), pointer, nopass :: user_init_modules
  end type

  interface
    integer function any_count()
    end function

    subroutine user_initialize_modules(t, u, v, w, p, coef, params)
      import
      real(rp) :: t
      type(field_t), intent(inout) :: u, v, w, p
      type(coef_t), intent(inout) :: coef
      type(json_file), intent(inout) :: params
    end subroutine

    subroutine advect_velocity(this, vx, vy, vz, fx, fy, fz, Xh, coef, n, dt)
      import
      class(advection_t), intent(inout) :: this
      type(field_t), intent(inout) :: vx, vy, vz, fx, fy, fz
      type(space_t), intent(inout) :: Xh
      type(coef_t), intent(inout) :: coef
      integer, intent(in) :: n
      real(rp), intent(in), optional :: dt
    end subroutine

    subroutine advect_scalar(this, vx, vy, vz, s, fs, Xh, coef, n, dt)
      import
      class(advection_t), intent(inout) :: this
      type(field_t), intent(inout) :: vx, vy, vz, s, fs
      type(space_t), intent(inout) :: Xh
      type(coef_t), intent(inout) :: coef
      integer, intent(in) :: n
      real(rp), intent(in), optional :: dt
    end subroutine

    subroutine free_advection(this)
      import
      class(advection_t), intent(inout) :: this
    end subroutine

    subroutine pressure_residual(p, p_res, u, v, w, u_e, v_e, w_e, f_x, f_y, f_z, c_Xh, gs_Xh, &
                                 bc_prs_surface, bc_sym_surface, Ax, bd, dt, mu, rho)
      import
      type(field_t), intent(inout) :: p, p_res, u, v, w, u_e, v_e, w_e, f_x, f_y, f_z
      type(coef_t), intent(inout) :: c_Xh
      type(gs_t), intent(inout) :: gs_Xh
      type(facet_normal_t), intent(inout) :: bc_prs_surface, bc_sym_surface
      class(ax_t), intent(inout) :: Ax
      real(rp), intent(inout) :: bd
      real(rp), intent(in) :: dt
      type(field_t), intent(in) :: mu, rho
    end subroutine

    subroutine velocity_residual(Ax, u, v, w, u_res, v_res, w_res, p, f_x, f_y, f_z, c_Xh, msh, &
                                 Xh, mu, rho, bd, dt, n)
      import
      class(ax_t), intent(in) :: Ax
      type(field_t), intent(inout) :: u, v, w, u_res, v_res, w_res, p, f_x, f_y, f_z
      type(coef_t), intent(inout) :: c_Xh
      type(mesh_t), intent(inout) :: msh
      type(space_t), intent(inout) :: Xh
      type(field_t), intent(in) :: mu, rho
      real(rp), intent(in) :: bd, dt
      integer, intent(in) :: n
    end subroutine

    subroutine precondition(this, z, r, n)
      import
      class(pc_t), intent(inout) :: this
      integer, intent(in) :: n
      real(rp), intent(inout) :: z(n), r(n)
    end subroutine

    subroutine update_preconditioner(this)
      import
      class(pc_t), intent(inout) :: this
    end subroutine

    subroutine ksp_init(this, max_iter, rel_tol, abs_tol, M)
      import
      class(ksp_t), intent(inout) :: this
      integer, intent(in) :: max_iter
      real(rp), intent(in) :: rel_tol, abs_tol
      class(pc_t), target, intent(in) :: M
    end subroutine

    function solve_one(this, Ax, x, f, n, coef, blst, gs_h, niter) result(ksp_results)
      import
      class(ksp_t), intent(inout) :: this
      class(ax_t), intent(inout) :: Ax
      type(field_t), intent(inout) :: x
      integer, intent(in) :: n
      real(rp), intent(inout) :: f(n)
      type(coef_t), intent(inout) :: coef
      type(bc_list_t), intent(inout) :: blst
      type(gs_t), intent(inout) :: gs_h
      integer, optional, intent(in) :: niter
      type(ksp_monitor_t) :: ksp_results
    end function

    function solve_three(this, Ax, x, y, z, fx, fy, fz, n, coef, blstx, blsty, blstz, gs_h, niter) &
      result(ksp_results)
      import
      class(ksp_t), intent(inout) :: this
      class(ax_t), intent(inout) :: Ax
      type(field_t), intent(inout) :: x, y, z
      integer, intent(in) :: n
      real(rp), intent(inout) :: fx(n), fy(n), fz(n)
      type(coef_t), intent(inout) :: coef
      type(bc_list_t), intent(inout) :: blstx, blsty, blstz
      type(gs_t), intent(inout) :: gs_h
      integer, optional, intent(in) :: niter
      type(ksp_monitor_t) :: ksp_results(3)
    end function

    subroutine free_solver(this)
      import
      class(ksp_t), intent(inout) :: this
    end subroutine
  end interface
end module
