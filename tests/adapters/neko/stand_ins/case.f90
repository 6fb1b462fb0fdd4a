! Has what Neko's schemes for the fluid and for a scalar both have.
module any_scheme
  use advection, only: advection_t
  use field_list, only: field_list_t
  use user_intf, only: user_material_properties_intf
  implicit none
  private

  type, public, abstract :: scheme_t
    character(:), allocatable :: name
    class(advection_t), allocatable :: adv
    type(field_list_t) :: material_properties
    procedure(user_material_properties_intf), nopass, pointer :: user_material_properties => null()
  end type
end module

module fluid_pnpn
  use any_scheme, only: scheme_t
  use field, only: field_t
  use krylov, only: ksp_t
  use mesh, only: mesh_t
  use pnpn_residual, only: pnpn_prs_res_t, pnpn_vel_res_t
  use precon, only: pc_t
  use projection, only: projection_t
  use projection_vel, only: projection_vel_t
  use rhs_maker_device, only: rhs_maker_bdf_device_t, rhs_maker_ext_device_t
  use space, only: space_t
  implicit none
  private

  type, public, abstract, extends(scheme_t) :: fluid_scheme_base_t
    type(mesh_t), pointer :: msh => null()
    type(space_t) :: Xh
    type(field_t), pointer :: rho => null()
  end type

  type, public, extends(fluid_scheme_base_t) :: fluid_pnpn_t
    class(ksp_t), allocatable :: ksp_vel, ksp_prs
    class(pc_t), allocatable :: pc_vel, pc_prs
    class(pnpn_prs_res_t), allocatable :: prs_res
    class(pnpn_vel_res_t), allocatable :: vel_res
    class(rhs_maker_ext_device_t), allocatable :: makeabf
    class(rhs_maker_bdf_device_t), allocatable :: makebdf
    logical :: oifs
    type(field_t) :: dp, du, dv, dw, abx1, aby1, abz1, abx2, aby2, abz2
    type(projection_t) :: proj_prs
    type(projection_vel_t) :: proj_vel
  end type
end module

module scalar_pnpn
  use any_scheme, only: scheme_t
  use field, only: field_t
  use krylov, only: ksp_t
  use precon, only: pc_t
  use scalar_residual, only: scalar_residual_t
  implicit none
  private

  type, public, abstract, extends(scheme_t) :: scalar_scheme_t
    class(ksp_t), allocatable :: ksp
    class(pc_t), allocatable :: pc
    type(field_t), pointer :: cp => null()
  end type

  type, public, extends(scalar_scheme_t) :: scalar_pnpn_t
    class(scalar_residual_t), allocatable :: res
  end type
end module

module case
  use fluid_pnpn, only: fluid_scheme_base_t
  use scalar_pnpn, only: scalar_scheme_t
  use time_state, only: time_state_t
  use user_intf, only: user_t
  implicit none
  private

  type :: scalars_t
    class(scalar_scheme_t), allocatable :: scalar_fields(:)
  end type

  type, public :: case_t
    type(user_t) :: user
    type(time_state_t) :: time
    class(fluid_scheme_base_t), allocatable :: fluid
    type(scalars_t), allocatable :: scalars
  end type
end module

module user_access_singleton
  use case, only: case_t
  implicit none
  private

  type :: user_access_t
    type(case_t), pointer :: case => null()
  end type

  type(user_access_t), target, public :: neko_user_access
end module

module neko
  use case
  use field_list
  use time_state
  use user_access_singleton
  use user_intf
  implicit none
end module
