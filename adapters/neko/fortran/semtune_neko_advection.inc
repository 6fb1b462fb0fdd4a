! Puts one fused kernel in place of Neko's dealiased advection.
module semtune_neko_advection
  use, intrinsic :: iso_c_binding
  use adv_dealias, only: adv_dealias_t
  use advection, only: advection_t
  use coefs, only: coef_t
  use field, only: field_t
  use num_types, only: rp
  use space, only: space_t
  use semtune_neko_binding
  use semtune_neko_services
  implicit none
  private
  public :: replace_advection

  ! Like each of the module's types, it keeps the one that it replaces, for its data and for checks.
  type, extends(advection_t) :: fused_advection
    class(advection_t), allocatable :: nekos
    integer :: number
  contains
    procedure :: compute => advect_velocity
    procedure :: compute_scalar => advect_scalar
    procedure :: free => free_advection
  end type

  integer :: advections = 0

contains

  ! move_alloc leaves Neko's object at its address, which its own pointers need.
  subroutine replace_advection(advection, part, most_points)
    class(advection_t), allocatable, intent(inout) :: advection
    character(*), intent(in) :: part
    integer, intent(in) :: most_points
    type(fused_advection), allocatable :: fused
    select type (advection)
    type is (adv_dealias_t)
      if (advection%Xh_GL%lx > advection%Xh_GLL%lx .and. advection%Xh_GL%lx <= most_points) allocate (fused)
    end select
    if (allocated(fused)) then
      advections = advections + 1
      fused%number = advections
      call move_alloc(advection, fused%nekos)
      call move_alloc(fused, advection)
    else
      call keep(part, 'it uses oifs, or is not dealiased on more points than the nodes and at most 24')
    end if
  end subroutine

  ! The arrays are looked up for each call, since a user file may make them anew.
  type(c_space) function gauss_points_of(this) result(fine)
    class(fused_advection), intent(in) :: this
    select type (nekos => this%nekos)
    type is (adv_dealias_t)
      fine = space_of(nekos%coef_GL, nekos%coef_GLL%gs_h)
    class default
      error stop
    end select
  end function

  subroutine advect_velocity(this, vx, vy, vz, fx, fy, fz, Xh, coef, n, dt)
    class(fused_advection), intent(inout) :: this
    type(field_t), intent(inout) :: vx, vy, vz, fx, fy, fz
    type(space_t), intent(in) :: Xh
    type(coef_t), intent(in) :: coef
    integer, intent(in) :: n
    real(rp), intent(in), optional :: dt
    integer :: next
    next = nekos_own_and_ask_again
    do while (next == nekos_own_and_ask_again)
      next = semtune_neko_advect(this%number, Xh%lx, gauss_points_of(this), [fx%x_d, fy%x_d, fz%x_d], &
                                 [vx%x_d, vy%x_d, vz%x_d], c_null_ptr)
      if (next /= nothing) call this%nekos%compute(vx, vy, vz, fx, fy, fz, Xh, coef, n, dt)
    end do
  end subroutine

  subroutine advect_scalar(this, vx, vy, vz, s, fs, Xh, coef, n, dt)
    class(fused_advection), intent(inout) :: this
    type(field_t), intent(inout) :: vx, vy, vz, s, fs
    type(space_t), intent(in) :: Xh
    type(coef_t), intent(in) :: coef
    integer, intent(in) :: n
    real(rp), intent(in), optional :: dt
    integer :: next
    next = nekos_own_and_ask_again
    do while (next == nekos_own_and_ask_again)
      next = semtune_neko_advect(this%number, Xh%lx, gauss_points_of(this), [fs%x_d, c_null_ptr, c_null_ptr], &
                                 [vx%x_d, vy%x_d, vz%x_d], s%x_d)
      if (next /= nothing) call this%nekos%compute_scalar(vx, vy, vz, s, fs, Xh, coef, n, dt)
    end do
  end subroutine

  subroutine free_advection(this)
    class(fused_advection), intent(inout) :: this
    call this%nekos%free()
  end subroutine
end module
