! Keeps what the residuals know of a step's two operators, for the solves that follow them. No hook
! runs between a residual and its solve. Other solves, such as those for a flow rate, find nothing here.
module semtune_neko_operators
  use, intrinsic :: iso_c_binding
  use ax_helm_device, only: ax_helm_device_t
  use coefs, only: coef_t
  use device, only: device_get_ptr
  use device_jacobi, only: device_jacobi_t
  use krylov, only: ksp_t
  use mesh, only: mesh_t
  use num_types, only: rp
  use precon, only: pc_t
  use space, only: space_t
  use semtune_neko_binding
  use semtune_neko_services
  implicit none
  private
  public :: is_plain_jacobi, replace_jacobi

  ! The changes are those since the step before, on any rank.
  type, public :: known_operator
    type(c_uniform) :: uniform = c_uniform()
    type(c_ptr) :: affine = c_null_ptr
    logical :: has_other_coefficients = .true.  ! the geometry, the density or the viscosity
    logical :: has_other_time_factor = .true.
    logical :: is_watched = .false.
  end type

  type(known_operator), public, target :: of_pressure, of_velocity

  ! Neko's own solver for the pressure is given this in place of its operator.
  type, public, extends(ax_helm_device_t) :: pressure_operator
  contains
    procedure, nopass :: compute => apply_to_pressure
  end type

  type, extends(device_jacobi_t) :: kept_jacobi
    logical :: is_for_velocity = .false.
  contains
    procedure :: update => update_if_changed
  end type

contains

  subroutine apply_to_pressure(w, u, coef, msh, Xh)
    type(mesh_t), intent(in) :: msh
    type(space_t), intent(in) :: Xh
    type(coef_t), intent(in) :: coef
    real(rp), intent(inout) :: w(Xh%lx, Xh%ly, Xh%lz, msh%nelv)
    real(rp), intent(in) :: u(Xh%lx, Xh%ly, Xh%lz, msh%nelv)
    type(ax_helm_device_t) :: nekos
    integer :: next
    next = nekos_own_and_ask_again
    do while (next == nekos_own_and_ask_again)
      next = semtune_neko_helmholtz(space_of(coef, coef%gs_h, of_pressure%affine), of_pressure%uniform, &
                                    device_get_ptr(w), device_get_ptr(u))
      if (next /= nothing) call nekos%compute(w, u, coef, msh, Xh)
    end do
  end subroutine

  logical function is_plain_jacobi(pc)
    class(pc_t), intent(in) :: pc
    type(device_jacobi_t) :: nekos
    type(kept_jacobi) :: ours
    is_plain_jacobi = same_type_as(pc, nekos) .or. same_type_as(pc, ours)
  end function

  ! The diagonal is moved, since Neko finds its place on the device by that on the host.
  subroutine replace_jacobi(pc, solver)
    class(pc_t), allocatable, target, intent(inout) :: pc
    class(ksp_t), intent(inout) :: solver
    type(kept_jacobi), allocatable :: kept
    real(rp), allocatable :: diagonal(:, :, :, :)
    if (.not. associated(solver%M, pc)) return
    select type (pc)
    type is (device_jacobi_t)
      allocate (kept)
      call move_alloc(pc%d, diagonal)
      kept%device_jacobi_t = pc
      call move_alloc(diagonal, kept%d)
    end select
    if (.not. allocated(kept)) return
    call move_alloc(kept, pc)
    solver%M => pc
  end subroutine

  subroutine update_if_changed(this)
    class(kept_jacobi), intent(inout) :: this
    logical :: was_for_velocity
    was_for_velocity = this%is_for_velocity
    this%is_for_velocity = of_velocity%uniform%is_known /= 0
    if (was_for_velocity .and. this%is_for_velocity .and. &
        .not. (of_velocity%has_other_coefficients .or. of_velocity%has_other_time_factor)) return
    call this%device_jacobi_t%update()
  end subroutine
end module
