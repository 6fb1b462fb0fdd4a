! Makes a case of order 3 with two scalars, as the words of the command line ask.
module set_up
  use adv_dealias, only: adv_dealias_t
  use any_scheme, only: scheme_t
  use ax_helm_device, only: ax_helm_device_t
  use ax_product, only: ax_t
  use bc_list, only: bc_list_t
  use cg_device, only: cg_device_t
  use coefs, only: coef_t, init_coef
  use comm, only: pe_size
  use descent, only: descent_t
  use device, only: aux_cmd_queue
  use device_jacobi, only: device_jacobi_t
  use device_math, only: device_cfill
  use facet_normal, only: facet_normal_t
  use field, only: field_t, field_ptr_t
  use field_series, only: field_series_t
  use fluid_pnpn, only: fluid_pnpn_t
  use gmres_device, only: gmres_device_t
  use hsmg, only: hsmg_t
  use krylov, only: ksp_t
  use mock
  use neko
  use neko_config, only: NEKO_DEVICE_MPI
  use num_types, only: rp
  use pnpn_res_device, only: pnpn_prs_res_device_t, pnpn_vel_res_device_t
  use precon, only: pc_t
  use scalar_pnpn, only: scalar_pnpn_t
  use scalar_residual_device, only: scalar_residual_device_t
  implicit none
  private
  public :: make_case, make_pressure_residual, make_velocity_residual

  integer, parameter :: lx = 4
  integer, public, parameter :: n = elements*lx**3
  real(rp), public, parameter :: bd = 1.5_rp, dt = 0.125_rp

  ! Neko's schemes own these, and the module sees them only as arguments. The third list is empty.
  type(coef_t), public, target :: coef
  class(ax_t), public, allocatable :: Ax_plain, Ax_vel
  type(bc_list_t), public :: conditions(3)
  type(facet_normal_t), public :: symmetry_surface, velocity_surface
  type(field_t), public :: p, mu, lambda, velocity(3), extrapolated(3), source(3), force(3), residual(3), change(3)
  type(field_series_t), public :: lags(3)

  ! The module must tell these from the types that it replaces, though they do the same work.
  type, extends(adv_dealias_t) :: oifs_t
  end type
  type, extends(ax_helm_device_t) :: ax_stress_t
  end type
  type, extends(pnpn_prs_res_device_t) :: prs_res_stress_t
  end type
  type, extends(pnpn_vel_res_device_t) :: vel_res_stress_t
  end type

contains

  subroutine make_case(C)
    type(case_t), target, intent(inout) :: C
    integer :: k
    pe_size = merge(2, 1, is_asked('two-ranks'))
    NEKO_DEVICE_MPI = is_asked('device-sums')
    call mock_start(storage_size(1.0_rp)/8, pe_size, merge(1, 0, is_asked('other-rank-differs')), &
                    merge(1, 0, is_asked('affine')))
    aux_cmd_queue = mock_second_stream()
    call make_arguments()
    allocate (fluid_pnpn_t :: C%fluid)
    select type (fluid => C%fluid)
    type is (fluid_pnpn_t)
      call make_scheme(fluid, 'fluid', C%user, fluid%rho, 1.5_rp)
      call make_fluid(fluid)
    end select
    allocate (C%scalars)
    allocate (scalar_pnpn_t :: C%scalars%scalar_fields(2))
    select type (scalars => C%scalars%scalar_fields)
    type is (scalar_pnpn_t)
      do k = 1, 2
        call make_scheme(scalars(k), merge('heat', 'salt', k == 1), C%user, scalars(k)%cp, 0.5_rp*k)
        call make_solver(scalars(k)%ksp, scalars(k)%pc, .false.)
        allocate (scalar_residual_device_t :: scalars(k)%res)
      end do
    end select
  end subroutine

  subroutine make_pressure_residual(fluid)
    type(fluid_pnpn_t), intent(inout) :: fluid
    type(c_ptr) :: event
    event = c_null_ptr
    call fluid%prs_res%compute(p, residual(1), velocity(1), velocity(2), velocity(3), extrapolated(1), &
                               extrapolated(2), extrapolated(3), force(1), force(2), force(3), coef, coef%gs_h, &
                               velocity_surface, symmetry_surface, Ax_plain, bd, dt, mu, fluid%rho, event)
  end subroutine

  subroutine make_velocity_residual(fluid)
    type(fluid_pnpn_t), intent(inout) :: fluid
    call fluid%vel_res%compute(Ax_vel, velocity(1), velocity(2), velocity(3), residual(1), residual(2), residual(3), &
                               p, force(1), force(2), force(3), coef, coef%msh, coef%Xh, mu, fluid%rho, bd, dt, n)
  end subroutine

  subroutine make_arguments()
    integer :: k
    call init_coef(coef, lx)
    coef%cyclic = is_asked('cyclic')
    call conditions(1)%init(lx, 'off_floor')
    call conditions(2)%init(lx, 'off_ceiling')
    call symmetry_surface%init(lx, 'off_floor')
    call velocity_surface%init(lx, 'off_ceiling')
    call p%init(coef%gs_h%dofmap)
    call mu%init(p%dof)
    call lambda%init(p%dof)
    mu%x = 0.25_rp
    call put(lambda%x_d, 1 + values_at(lambda%x_d, n)/2)
    do k = 1, 3
      call velocity(k)%init(p%dof)
      call extrapolated(k)%init(p%dof)
      call source(k)%init(p%dof)
      call force(k)%init(p%dof)
      call residual(k)%init(p%dof)
      call change(k)%init(p%dof)
      call lags(k)%lf(1)%init(p%dof)
      call lags(k)%lf(2)%init(p%dof)
    end do
  end subroutine

  ! The property is the scheme's first, which Neko copies to the host in each step.
  subroutine make_scheme(scheme, name, user, property, value)
    class(scheme_t), target, intent(inout) :: scheme
    character(*), intent(in) :: name
    type(user_t), intent(in) :: user
    type(field_t), pointer, intent(inout) :: property
    real(rp), intent(in) :: value
    scheme%name = name
    if (is_asked('oifs')) then
      allocate (oifs_t :: scheme%adv)
    else
      allocate (adv_dealias_t :: scheme%adv)
    end if
    select type (adv => scheme%adv)
    class is (adv_dealias_t)
      call init_coef(adv%coef_GL, 6)
      adv%Xh_GL = adv%coef_GL%Xh
      adv%coef_GLL => coef
      adv%Xh_GLL => coef%Xh
    end select
    allocate (property)
    call property%init(p%dof)
    call device_cfill(property%x_d, value, n)
    scheme%material_properties%items = [field_ptr_t(property)]
    scheme%user_material_properties => dummy_user_material_properties
    if (associated(user%material_properties)) scheme%user_material_properties => user%material_properties
  end subroutine

  subroutine make_solver(ksp, pc, monitor)
    class(ksp_t), allocatable, intent(inout) :: ksp
    class(pc_t), allocatable, target, intent(inout) :: pc
    logical, intent(in) :: monitor
    allocate (pc, source=device_jacobi_t(d_d=mock_random(n), coef=coef))
    allocate (cg_device_t :: ksp)
    call ksp%init(n, 100, pc, abs_tol=1e-2_rp, monitor=monitor)
  end subroutine

  subroutine make_fluid(fluid)
    type(fluid_pnpn_t), target, intent(inout) :: fluid
    fluid%msh => coef%msh
    fluid%Xh = coef%Xh
    call make_solver(fluid%ksp_vel, fluid%pc_vel, is_asked('monitor'))
    allocate (hsmg_t :: fluid%pc_prs)
    select type (pc => fluid%pc_prs)
    type is (hsmg_t)
      call pc%init(coef)
    end select
    if (is_asked('projection')) then
      allocate (descent_t :: fluid%ksp_prs)
    else
      allocate (gmres_device_t :: fluid%ksp_prs)
    end if
    call fluid%ksp_prs%init(n, 100, fluid%pc_prs, monitor=is_asked('monitor'))
    select type (solver => fluid%ksp_prs)
    type is (gmres_device_t)
      call solver%map_arrays(n)
    end select
    fluid%oifs = is_asked('oifs')
    allocate (fluid%makeabf, fluid%makebdf)
    call fluid%abx1%init(p%dof)
    call fluid%aby1%init(p%dof)
    call fluid%abz1%init(p%dof)
    call fluid%abx2%init(p%dof)
    call fluid%aby2%init(p%dof)
    call fluid%abz2%init(p%dof)
    call fluid%dp%init(p%dof)
    call fluid%du%init(p%dof)
    call fluid%dv%init(p%dof)
    call fluid%dw%init(p%dof)
    if (is_asked('projection')) then
      call fluid%proj_prs%init(n, 3)
      call fluid%proj_vel%proj_u%init(n, 2)
      call fluid%proj_vel%proj_v%init(n, 2)
      call fluid%proj_vel%proj_w%init(n, 2)
    end if
    allocate (ax_helm_device_t :: Ax_plain)
    if (is_asked('stress')) then
      allocate (ax_stress_t :: Ax_vel)
      allocate (prs_res_stress_t :: fluid%prs_res)
      allocate (vel_res_stress_t :: fluid%vel_res)
    else
      allocate (ax_helm_device_t :: Ax_vel)
      allocate (pnpn_prs_res_device_t :: fluid%prs_res)
      allocate (pnpn_vel_res_device_t :: fluid%vel_res)
    end if
  end subroutine
end module
