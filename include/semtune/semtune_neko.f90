! Puts semtune's fused kernels in place of Neko's advection, residuals, CG and hsmg. Give this file
! to makeneko ahead of the user file, and end user_setup with: call semtune_take_over(user)
! It is written against Neko's develop of 17 October 2024.

! Declares what src/neko/step/fortran.hpp describes.
module semtune_neko_binding
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: c_callbacks
    type(c_funptr) :: join, mask, surface_flow, sum_over_ranks
  end type

  type, bind(c) :: c_space
    type(c_ptr) :: gather_scatter, mult, h1, h2, mass, inverse_mass, g(6), metrics(9)
    real(c_double) :: volume
    integer(c_int) :: lx, elements
  end type

  type, bind(c) :: c_solver
    type(c_space) :: space
    type(c_ptr) :: inverse_diagonal
    real(c_double) :: tolerance
    integer(c_int) :: most_iterations
  end type

  type, bind(c) :: c_system
    type(c_ptr) :: x, f, conditions
    real(c_double) :: first_residual = 0, last_residual = 0
    integer(c_int) :: iterations = 0
  end type

  type, bind(c) :: c_level
    type(c_space) :: space
    type(c_ptr) :: conditions, extended_gather_scatter, eigenvectors, inverse_eigenvalues, weight
  end type

  type, bind(c) :: c_multigrid
    type(c_level) :: fine, middle
    type(c_solver) :: coarse
    type(c_ptr) :: coarse_conditions
  end type

  type, bind(c) :: c_pressure_terms
    type(c_ptr) :: p, velocity(3), extrapolated_velocity(3), force(3)
    type(c_ptr) :: symmetry_surface, velocity_surface
    real(c_double) :: mu, rho, time_factor
  end type

  ! The functions return true if a check needs Neko's own result first. No logical goes the other
  ! way, since Intel's and NVIDIA's .true. has all its bits set, and is then no bool to C++.
  interface
    subroutine semtune_neko_start(is_hip, real_bytes, callbacks) bind(c)
      import
      integer(c_int), value :: is_hip, real_bytes
      type(c_callbacks), intent(in) :: callbacks
    end subroutine

    subroutine semtune_neko_keep(part, reason) bind(c)
      import
      character(kind=c_char), intent(in) :: part(*), reason(*)
    end subroutine

    logical(c_bool) function semtune_neko_advect(lx, fine, outputs, velocity, scalar) bind(c)
      import
      integer(c_int), value :: lx
      type(c_space), intent(in) :: fine
      type(c_ptr), intent(in) :: outputs(3), velocity(3)
      type(c_ptr), value :: scalar
    end function

    logical(c_bool) function semtune_neko_pressure_residual(space, residual, terms) bind(c)
      import
      type(c_space), intent(in) :: space
      type(c_ptr), value :: residual
      type(c_pressure_terms), intent(in) :: terms
    end function

    logical(c_bool) function semtune_neko_velocity_residual(space, residual, velocity, p, force) bind(c)
      import
      type(c_space), intent(in) :: space
      type(c_ptr), intent(in) :: residual(3), velocity(3), force(3)
      type(c_ptr), value :: p
    end function

    logical(c_bool) function semtune_neko_solve(solver, count, systems) bind(c)
      import
      type(c_solver), intent(in) :: solver
      integer(c_int), value :: count
      type(c_system), intent(inout) :: systems(*)
    end function

    logical(c_bool) function semtune_neko_precondition(multigrid, z, r) bind(c)
      import
      type(c_multigrid), intent(in) :: multigrid
      type(c_ptr), value :: z, r
    end function
  end interface
end module

! Describes Neko's objects to the library, and does for it what stays Neko's.
module semtune_neko_services
  use, intrinsic :: iso_c_binding
  use bc, only: bc_list_t
  use coefs, only: coef_t
  use comm, only: NEKO_COMM, pe_rank, pe_size
  use device, only: device_associate, glb_cmd_queue
  use facet_normal, only: facet_normal_t
  use gather_scatter, only: gs_t, GS_OP_ADD
  use mpi_f08, only: MPI_Allreduce, MPI_IN_PLACE, MPI_DOUBLE_PRECISION, MPI_SUM
  use neko_config, only: NEKO_BCKND_HIP
  use num_types, only: rp
  use semtune_neko_binding
  implicit none
  private
  public :: start_library, keep, space_of, address_of

  ! Neko finds a device array by its twin on the host, so this one is lent to each in turn. Nothing
  ! reads or writes it.
  real(rp), allocatable, target :: host_twin(:)

  ! An address outlives the call only if it is that of a target. These take pointers, so that a
  ! compiler refuses anything else.
  interface address_of
    module procedure address_of_gs, address_of_conditions, address_of_surface
  end interface

contains

  subroutine start_library(coef)
    type(coef_t), intent(in) :: coef
    type(c_callbacks) :: callbacks
    allocate (host_twin((coef%Xh%lx + 2)**3*coef%msh%nelv))
    callbacks = c_callbacks(c_funloc(join), c_funloc(mask), c_funloc(surface_flow), c_null_funptr)
    if (pe_size > 1) callbacks%sum_over_ranks = c_funloc(sum_over_ranks)
    call semtune_neko_start(merge(1, 0, NEKO_BCKND_HIP == 1), storage_size(1.0_rp)/8, callbacks)
  end subroutine

  subroutine keep(part, reason)
    character(*), intent(in) :: part, reason
    if (pe_rank == 0) call semtune_neko_keep(part//c_null_char, reason//c_null_char)
  end subroutine

  type(c_space) function space_of(c, gs) result(space)
    type(coef_t), intent(in) :: c
    type(gs_t), pointer, intent(in) :: gs
    space = c_space(c_loc(gs), c%mult_d, c%h1_d, c_null_ptr, c%B_d, c%Binv_d, &
                    [c%G11_d, c%G22_d, c%G33_d, c%G12_d, c%G13_d, c%G23_d], &
                    [c%drdx_d, c%dsdx_d, c%dtdx_d, c%drdy_d, c%dsdy_d, c%dtdy_d, &
                     c%drdz_d, c%dsdz_d, c%dtdz_d], c%volume, c%Xh%lx, c%msh%nelv)
    if (c%ifh2) space%h2 = c%h2_d
  end function

  type(c_ptr) function address_of_gs(gs) result(address)
    type(gs_t), pointer, intent(in) :: gs
    address = c_loc(gs)
  end function

  type(c_ptr) function address_of_conditions(conditions) result(address)
    type(bc_list_t), pointer, intent(in) :: conditions
    address = c_loc(conditions)
  end function

  type(c_ptr) function address_of_surface(surface) result(address)
    type(facet_normal_t), pointer, intent(in) :: surface
    address = c_null_ptr
    if (surface%msk(0) > 0) address = c_loc(surface)
  end function

  subroutine join(address, array, values) bind(c, name='')
    type(c_ptr), value :: address, array
    integer(c_int), value :: values
    type(gs_t), pointer :: gs
    call c_f_pointer(address, gs)
    call device_associate(host_twin, array)
    ! Neko's own smoother leaves its gather-scatter on the second stream.
    gs%bcknd%gs_stream = glb_cmd_queue
    call gs%op(host_twin, values, GS_OP_ADD)
  end subroutine

  subroutine mask(address, array) bind(c, name='')
    type(c_ptr), value :: address, array
    type(bc_list_t), pointer :: conditions
    integer :: n
    call c_f_pointer(address, conditions)
    do n = 1, conditions%n
      call conditions%bc(n)%bcp%apply_scalar_dev(array)
    end do
  end subroutine

  subroutine surface_flow(address, flow, velocity) bind(c, name='')
    type(c_ptr), value :: address
    type(c_ptr) :: flow(3), velocity(3)
    type(facet_normal_t), pointer :: surface
    call c_f_pointer(address, surface)
    call surface%apply_surfvec_dev(flow(1), flow(2), flow(3), velocity(1), velocity(2), velocity(3))
  end subroutine

  subroutine sum_over_ranks(values, count) bind(c, name='')
    integer(c_int), value :: count
    real(c_double), intent(inout) :: values(count)
    call MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE_PRECISION, MPI_SUM, NEKO_COMM)
  end subroutine
end module

! Each type here keeps the one of Neko's that it replaces, for its data and for checks. Neko's
! interfaces allow no argument to be a target, so an inner procedure takes those that need to be.
module semtune_neko_types
  use, intrinsic :: iso_c_binding
  use adv_dealias, only: adv_dealias_t
  use advection, only: advection_t
  use ax_helm_device, only: ax_helm_device_t
  use ax_product, only: ax_t
  use bc, only: bc_list_t
  use coefs, only: coef_t
  use device, only: device_get_ptr
  use device_jacobi, only: device_jacobi_t
  use device_math, only: device_cfill
  use facet_normal, only: facet_normal_t
  use field, only: field_t
  use gather_scatter, only: gs_t
  use hsmg, only: hsmg_t
  use krylov, only: ksp_t, ksp_monitor_t
  use mesh, only: mesh_t
  use num_types, only: rp
  use pnpn_res_device, only: pnpn_prs_res_device_t, pnpn_vel_res_device_t
  use pnpn_residual, only: pnpn_prs_res_t, pnpn_vel_res_t
  use precon, only: pc_t
  use schwarz, only: schwarz_t
  use space, only: space_t
  use semtune_neko_binding
  use semtune_neko_services
  implicit none
  private

  type, public, extends(advection_t) :: fused_advection
    class(advection_t), allocatable :: nekos
    type(c_space) :: fine
  contains
    procedure :: compute => advect_velocity
    procedure :: compute_scalar => advect_scalar
    procedure :: free => free_advection
  end type

  type, public, extends(pnpn_prs_res_t) :: fused_pressure_residual
  contains
    procedure, nopass :: compute => pressure_residual
  end type

  type, public, extends(pnpn_vel_res_t) :: fused_velocity_residual
  contains
    procedure, nopass :: compute => velocity_residual
  end type

  type, public, extends(ksp_t) :: fused_cg
    class(ksp_t), allocatable :: nekos
  contains
    procedure :: solve => solve_one
    procedure :: solve_coupled => solve_three
    procedure :: free => free_cg
  end type

  type, public, extends(pc_t) :: fused_hsmg
    class(pc_t), allocatable :: nekos
  contains
    procedure :: solve => precondition
    procedure :: update => update_hsmg
  end type

contains

  subroutine advect_velocity(this, vx, vy, vz, fx, fy, fz, Xh, coef, n, dt)
    class(fused_advection), intent(inout) :: this
    type(field_t), intent(inout) :: vx, vy, vz, fx, fy, fz
    type(space_t), intent(inout) :: Xh
    type(coef_t), intent(inout) :: coef
    integer, intent(in) :: n
    real(rp), intent(in), optional :: dt
    do while (semtune_neko_advect(Xh%lx, this%fine, [fx%x_d, fy%x_d, fz%x_d], &
                                  [vx%x_d, vy%x_d, vz%x_d], c_null_ptr))
      call this%nekos%compute(vx, vy, vz, fx, fy, fz, Xh, coef, n, dt)
    end do
  end subroutine

  subroutine advect_scalar(this, vx, vy, vz, s, fs, Xh, coef, n, dt)
    class(fused_advection), intent(inout) :: this
    type(field_t), intent(inout) :: vx, vy, vz, s, fs
    type(space_t), intent(inout) :: Xh
    type(coef_t), intent(inout) :: coef
    integer, intent(in) :: n
    real(rp), intent(in), optional :: dt
    do while (semtune_neko_advect(Xh%lx, this%fine, [fs%x_d, c_null_ptr, c_null_ptr], &
                                  [vx%x_d, vy%x_d, vz%x_d], s%x_d))
      call this%nekos%compute_scalar(vx, vy, vz, s, fs, Xh, coef, n, dt)
    end do
  end subroutine

  subroutine free_advection(this)
    class(fused_advection), intent(inout) :: this
    call this%nekos%free()
  end subroutine

  subroutine pressure_residual(p, p_res, u, v, w, u_e, v_e, w_e, f_x, f_y, f_z, c_Xh, gs_Xh, &
                               bc_prs_surface, bc_sym_surface, Ax, bd, dt, mu, rho)
    type(field_t), intent(inout) :: p, p_res, u, v, w, u_e, v_e, w_e, f_x, f_y, f_z
    type(coef_t), intent(inout) :: c_Xh
    type(gs_t), intent(inout) :: gs_Xh
    type(facet_normal_t), intent(inout) :: bc_prs_surface, bc_sym_surface
    class(ax_t), intent(inout) :: Ax
    real(rp), intent(inout) :: bd
    real(rp), intent(in) :: dt
    type(field_t), intent(in) :: mu, rho
    type(pnpn_prs_res_device_t) :: nekos
    type(c_pressure_terms) :: terms
    ! The solve that follows takes its operator from these.
    call device_cfill(c_Xh%h1_d, 1/rho%x(1, 1, 1, 1), p%dof%size())
    c_Xh%ifh2 = .false.
    call with_targets(gs_Xh, bc_prs_surface, bc_sym_surface)
  contains
    subroutine with_targets(gs_Xh, bc_prs_surface, bc_sym_surface)
      type(gs_t), target, intent(inout) :: gs_Xh
      type(facet_normal_t), target, intent(inout) :: bc_prs_surface, bc_sym_surface
      terms = c_pressure_terms(p%x_d, [u%x_d, v%x_d, w%x_d], [u_e%x_d, v_e%x_d, w_e%x_d], &
                               [f_x%x_d, f_y%x_d, f_z%x_d], address_of(bc_sym_surface), &
                               address_of(bc_prs_surface), mu%x(1, 1, 1, 1), rho%x(1, 1, 1, 1), bd/dt)
      do while (semtune_neko_pressure_residual(space_of(c_Xh, gs_Xh), p_res%x_d, terms))
        call nekos%compute(p, p_res, u, v, w, u_e, v_e, w_e, f_x, f_y, f_z, c_Xh, gs_Xh, &
                           bc_prs_surface, bc_sym_surface, Ax, bd, dt, mu, rho)
      end do
    end subroutine
  end subroutine

  subroutine velocity_residual(Ax, u, v, w, u_res, v_res, w_res, p, f_x, f_y, f_z, c_Xh, msh, Xh, &
                               mu, rho, bd, dt, n)
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: u, v, w, u_res, v_res, w_res, p, f_x, f_y, f_z
    type(coef_t), intent(inout) :: c_Xh
    type(mesh_t), intent(inout) :: msh
    type(space_t), intent(inout) :: Xh
    type(field_t), intent(in) :: mu, rho
    real(rp), intent(in) :: bd, dt
    integer, intent(in) :: n
    type(pnpn_vel_res_device_t) :: nekos
    call device_cfill(c_Xh%h1_d, mu%x(1, 1, 1, 1), n)
    call device_cfill(c_Xh%h2_d, rho%x(1, 1, 1, 1)*(bd/dt), n)
    c_Xh%ifh2 = .true.
    do while (semtune_neko_velocity_residual(space_of(c_Xh, c_Xh%gs_h), [u_res%x_d, v_res%x_d, w_res%x_d], &
                                             [u%x_d, v%x_d, w%x_d], p%x_d, [f_x%x_d, f_y%x_d, f_z%x_d]))
      call nekos%compute(Ax, u, v, w, u_res, v_res, w_res, p, f_x, f_y, f_z, c_Xh, msh, Xh, mu, rho, bd, dt, n)
    end do
  end subroutine

  ! The inverse diagonal is null unless the operator and the preconditioner are the plain ones.
  type(c_solver) function solver_of(ksp, Ax, coef, gs, niter) result(solver)
    class(ksp_t), intent(in) :: ksp
    class(ax_t), intent(in) :: Ax
    type(coef_t), intent(in) :: coef
    type(gs_t), pointer, intent(in) :: gs
    integer, optional, intent(in) :: niter
    type(ax_helm_device_t) :: plain
    solver = c_solver(space_of(coef, gs), c_null_ptr, ksp%abs_tol, ksp%max_iter)
    if (present(niter)) solver%most_iterations = niter
    select type (jacobi => ksp%M)
    type is (device_jacobi_t)
      if (same_type_as(Ax, plain)) solver%inverse_diagonal = jacobi%d_d
    end select
  end function

  elemental type(ksp_monitor_t) function outcome_of(system)
    type(c_system), intent(in) :: system
    outcome_of = ksp_monitor_t(system%iterations, real(system%first_residual, rp), real(system%last_residual, rp))
  end function

  ! A user file may change the solver's settings at any time.
  subroutine pass_settings_on(this)
    class(fused_cg), intent(inout) :: this
    this%nekos%M => this%M
    this%nekos%abs_tol = this%abs_tol
    this%nekos%max_iter = this%max_iter
  end subroutine

  function solve_one(this, Ax, x, f, n, coef, blst, gs_h, niter) result(ksp_results)
    class(fused_cg), intent(inout) :: this
    class(ax_t), intent(inout) :: Ax
    type(field_t), intent(inout) :: x
    integer, intent(in) :: n
    real(rp), intent(inout) :: f(n)
    type(coef_t), intent(inout) :: coef
    type(bc_list_t), intent(inout) :: blst
    type(gs_t), intent(inout) :: gs_h
    integer, optional, intent(in) :: niter
    type(ksp_monitor_t) :: ksp_results
    type(c_solver) :: solver
    type(c_system) :: systems(1)
    call pass_settings_on(this)
    call with_targets(blst, gs_h)
  contains
    subroutine with_targets(blst, gs_h)
      type(bc_list_t), target, intent(inout) :: blst
      type(gs_t), target, intent(inout) :: gs_h
      solver = solver_of(this, Ax, coef, gs_h, niter)
      systems = c_system(x%x_d, device_get_ptr(f), address_of(blst))
      do while (needs_nekos_solve(solver, systems))
        ksp_results = this%nekos%solve(Ax, x, f, n, coef, blst, gs_h, niter)
        if (.not. c_associated(solver%inverse_diagonal)) return
      end do
      ksp_results = outcome_of(systems(1))
    end subroutine
  end function

  function solve_three(this, Ax, x, y, z, fx, fy, fz, n, coef, blstx, blsty, blstz, gs_h, niter) &
    result(ksp_results)
    class(fused_cg), intent(inout) :: this
    class(ax_t), intent(inout) :: Ax
    type(field_t), intent(inout) :: x, y, z
    integer, intent(in) :: n
    real(rp), intent(inout) :: fx(n), fy(n), fz(n)
    type(coef_t), intent(inout) :: coef
    type(bc_list_t), intent(inout) :: blstx, blsty, blstz
    type(gs_t), intent(inout) :: gs_h
    integer, optional, intent(in) :: niter
    type(ksp_monitor_t) :: ksp_results(3)
    type(c_solver) :: solver
    type(c_system) :: systems(3)
    call pass_settings_on(this)
    call with_targets(blstx, blsty, blstz, gs_h)
  contains
    subroutine with_targets(blstx, blsty, blstz, gs_h)
      type(bc_list_t), target, intent(inout) :: blstx, blsty, blstz
      type(gs_t), target, intent(inout) :: gs_h
      solver = solver_of(this, Ax, coef, gs_h, niter)
      systems(1) = c_system(x%x_d, device_get_ptr(fx), address_of(blstx))
      systems(2) = c_system(y%x_d, device_get_ptr(fy), address_of(blsty))
      systems(3) = c_system(z%x_d, device_get_ptr(fz), address_of(blstz))
      do while (needs_nekos_solve(solver, systems))
        ksp_results = this%nekos%solve_coupled(Ax, x, y, z, fx, fy, fz, n, coef, blstx, blsty, blstz, gs_h, niter)
        if (.not. c_associated(solver%inverse_diagonal)) return
      end do
      ksp_results = outcome_of(systems)
    end subroutine
  end function

  ! Solves the systems, unless a check needs Neko's result or the library does not cover them.
  logical function needs_nekos_solve(solver, systems)
    type(c_solver), intent(in) :: solver
    type(c_system), intent(inout) :: systems(:)
    needs_nekos_solve = .true.
    if (c_associated(solver%inverse_diagonal)) then
      needs_nekos_solve = semtune_neko_solve(solver, size(systems), systems)
    else
      call keep('a solve', 'it is not for the plain Helmholtz operator with jacobi')
    end if
  end function

  subroutine free_cg(this)
    class(fused_cg), intent(inout) :: this
    call this%nekos%free()
  end subroutine

  type(c_level) function level_of(coef, smoother)
    type(coef_t), intent(in) :: coef
    type(schwarz_t), pointer, intent(in) :: smoother
    level_of = c_level(space_of(coef, smoother%gs_h), address_of(smoother%bclst), &
                       address_of(smoother%gs_schwarz), smoother%fdm%s_d, smoother%fdm%d_d, smoother%wt_d)
  end function

  subroutine precondition(this, z, r, n)
    class(fused_hsmg), intent(inout) :: this
    integer, intent(in) :: n
    real(rp), intent(inout) :: z(n), r(n)
    type(c_multigrid) :: multigrid
    select type (pc => this%nekos)
    type is (hsmg_t)
      multigrid = c_multigrid(level_of(pc%grids(3)%coef, pc%grids(3)%schwarz), &
                              level_of(pc%grids(2)%coef, pc%grids(2)%schwarz), &
                              solver_of(pc%crs_solver, pc%ax, pc%c_crs, pc%grids(1)%gs_h, pc%niter), &
                              address_of(pc%grids(1)%bclst))
    end select
    do while (semtune_neko_precondition(multigrid, device_get_ptr(z), device_get_ptr(r)))
      call this%nekos%solve(z, r, n)
    end do
  end subroutine

  subroutine update_hsmg(this)
    class(fused_hsmg), intent(inout) :: this
    call this%nekos%update()
  end subroutine
end module

! Decides which of a case's types to replace. move_alloc leaves Neko's objects at their addresses,
! which their own pointers need.
module semtune_neko
  use adv_dealias, only: adv_dealias_t
  use advection, only: advection_t
  use ax_helm_device, only: ax_helm_device_t
  use cg_device, only: cg_device_t
  use coefs, only: coef_t
  use field, only: field_t
  use fluid_pnpn, only: fluid_pnpn_t
  use hsmg, only: hsmg_t
  use json_module, only: json_file
  use krylov, only: ksp_t
  use neko_config, only: NEKO_BCKND_CUDA, NEKO_BCKND_HIP
  use num_types, only: rp
  use pnpn_res_device, only: pnpn_prs_res_device_t, pnpn_vel_res_device_t
  use simcomp_executor, only: neko_simcomps
  use user_intf, only: user_initialize_modules
  use utils, only: neko_warning
  use semtune_neko_services
  use semtune_neko_types
  implicit none
  private
  public :: users_initialization, initialize_and_replace

  integer, parameter :: most_points = 24
  procedure(user_initialize_modules), pointer :: users_initialization => null()

contains

  ! The user's own routine comes first, so that a type which it has put in place is left alone.
  subroutine initialize_and_replace(t, u, v, w, p, coef, params)
    real(rp) :: t
    type(field_t), intent(inout) :: u, v, w, p
    type(coef_t), intent(inout) :: coef
    type(json_file), intent(inout) :: params
    if (associated(users_initialization)) call users_initialization(t, u, v, w, p, coef, params)
    if (NEKO_BCKND_HIP + NEKO_BCKND_CUDA == 0) then
      call neko_warning('semtune replaces nothing, since this Neko is not built for HIP or CUDA')
      return
    end if
    call start_library(coef)
    if (coef%msh%gdim /= 3 .or. coef%Xh%lx + 2 > most_points) then
      call keep('the time step', 'the mesh is not three-dimensional, or the order is over 21')
      return
    end if
    associate (case => neko_simcomps%case)
      select type (fluid => case%fluid)
      type is (fluid_pnpn_t)
        call replace_advection(fluid%adv, 'the advection')
        call replace_residuals(fluid)
        call replace_cg(fluid%ksp_vel, 'the velocity solver')
        call replace_hsmg(fluid)
      class default
        call keep('the fluid', 'its scheme is not pnpn')
      end select
      if (allocated(case%scalar)) then
        call replace_advection(case%scalar%adv, "the scalar's advection")
        call replace_cg(case%scalar%ksp, "the scalar's solver")
      end if
    end associate
  end subroutine

  subroutine replace_advection(advection, part)
    class(advection_t), allocatable, intent(inout) :: advection
    character(*), intent(in) :: part
    type(fused_advection), allocatable :: fused
    select type (advection)
    type is (adv_dealias_t)
      if (advection%Xh_GL%lx > advection%Xh_GLL%lx .and. advection%Xh_GL%lx <= most_points) then
        allocate (fused)
        fused%fine = space_of(advection%coef_GL, advection%coef_GLL%gs_h)
      end if
    end select
    if (allocated(fused)) then
      call move_alloc(advection, fused%nekos)
      call move_alloc(fused, advection)
    else
      call keep(part, 'it uses oifs, or is not dealiased on more points than the nodes and at most 24')
    end if
  end subroutine

  subroutine replace_residuals(fluid)
    type(fluid_pnpn_t), intent(inout) :: fluid
    type(pnpn_prs_res_device_t) :: pressure
    type(pnpn_vel_res_device_t) :: velocity
    type(ax_helm_device_t) :: helmholtz
    if (same_type_as(fluid%prs_res, pressure) .and. same_type_as(fluid%vel_res, velocity) .and. &
        same_type_as(fluid%Ax_prs, helmholtz) .and. same_type_as(fluid%Ax_vel, helmholtz)) then
      deallocate (fluid%prs_res, fluid%vel_res)
      allocate (fused_pressure_residual :: fluid%prs_res)
      allocate (fused_velocity_residual :: fluid%vel_res)
    else
      call keep('each residual', 'the case has the stress formulation, or types of its own')
    end if
  end subroutine

  logical function is_plain_cg(solver)
    class(ksp_t), intent(in) :: solver
    type(cg_device_t) :: cg
    is_plain_cg = same_type_as(solver, cg) .and. .not. solver%monitor
  end function

  subroutine replace_cg(solver, part)
    class(ksp_t), allocatable, intent(inout) :: solver
    character(*), intent(in) :: part
    type(fused_cg), allocatable :: fused
    if (is_plain_cg(solver)) then
      allocate (fused)
      call fused%ksp_init(solver%max_iter, solver%rel_tol, solver%abs_tol, solver%M)
      call move_alloc(solver, fused%nekos)
      call move_alloc(fused, solver)
    else
      call keep(part, 'it is not cg, or has a monitor')
    end if
  end subroutine

  subroutine replace_hsmg(fluid)
    type(fluid_pnpn_t), target, intent(inout) :: fluid
    type(fused_hsmg), allocatable :: fused
    select type (pc => fluid%pc_prs)
    type is (hsmg_t)
      if (is_plain_cg(pc%crs_solver) .and. fluid%Xh%lx > pc%Xh_mg%lx) allocate (fused)
    end select
    if (allocated(fused)) then
      call move_alloc(fluid%pc_prs, fused%nekos)
      call move_alloc(fused, fluid%pc_prs)
      ! set_pc would refuse a second preconditioner.
      fluid%ksp_prs%M => fluid%pc_prs
    else
      call keep("the pressure's preconditioner", 'it is not hsmg with cg below, at an order of 3 or more')
    end if
  end subroutine
end module

! It stands outside the modules, so that a user file needs no `use` for it.
subroutine semtune_take_over(user)
  use semtune_neko, only: users_initialization, initialize_and_replace
  use user_intf, only: user_t
  implicit none
  type(user_t), intent(inout) :: user
  if (associated(user%user_init_modules, initialize_and_replace)) return
  users_initialization => user%user_init_modules
  user%user_init_modules => initialize_and_replace
end subroutine
