module advection
  use coefs, only: coef_t
  use field, only: field_t
  use num_types, only: rp
  use space, only: space_t
  implicit none
  private

  type, public, abstract :: advection_t
  contains
    procedure(compute), deferred :: compute
    procedure(compute_scalar), deferred :: compute_scalar
    procedure(free), deferred :: free
  end type

  abstract interface
    subroutine compute(this, vx, vy, vz, fx, fy, fz, Xh, coef, n, dt)
      import
      class(advection_t), intent(inout) :: this
      type(field_t), intent(inout) :: vx, vy, vz, fx, fy, fz
      type(space_t), intent(in) :: Xh
      type(coef_t), intent(in) :: coef
      integer, intent(in) :: n
      real(rp), intent(in), optional :: dt
    end subroutine

    subroutine compute_scalar(this, vx, vy, vz, s, fs, Xh, coef, n, dt)
      import
      class(advection_t), intent(inout) :: this
      type(field_t), intent(inout) :: vx, vy, vz, s, fs
      type(space_t), intent(in) :: Xh
      type(coef_t), intent(in) :: coef
      integer, intent(in) :: n
      real(rp), intent(in), optional :: dt
    end subroutine

    subroutine free(this)
      import
      class(advection_t), intent(inout) :: this
    end subroutine
  end interface
end module

module adv_dealias
  use advection, only: advection_t
  use coefs, only: coef_t
  use field, only: field_t
  use mock
  use num_types, only: rp
  use space, only: space_t
  implicit none
  private

  type, public, extends(advection_t) :: adv_dealias_t
    type(coef_t) :: coef_GL
    type(coef_t), pointer :: coef_GLL
    type(space_t) :: Xh_GL
    type(space_t), pointer :: Xh_GLL
  contains
    procedure :: compute, compute_scalar, free
  end type

contains

  subroutine compute(this, vx, vy, vz, fx, fy, fz, Xh, coef, n, dt)
    class(adv_dealias_t), intent(inout) :: this
    type(field_t), intent(inout) :: vx, vy, vz, fx, fy, fz
    type(space_t), intent(in) :: Xh
    type(coef_t), intent(in) :: coef
    integer, intent(in) :: n
    real(rp), intent(in), optional :: dt
    call plain_call_entry(vx%x_d)
    call plain_advect(fx%x_d, [vx%x_d, vy%x_d, vz%x_d], vx%x_d)
    call plain_advect(fy%x_d, [vx%x_d, vy%x_d, vz%x_d], vy%x_d)
    call plain_advect(fz%x_d, [vx%x_d, vy%x_d, vz%x_d], vz%x_d)
    call end_own_run('advection', fz%x_d, n)
  end subroutine

  subroutine compute_scalar(this, vx, vy, vz, s, fs, Xh, coef, n, dt)
    class(adv_dealias_t), intent(inout) :: this
    type(field_t), intent(inout) :: vx, vy, vz, s, fs
    type(space_t), intent(in) :: Xh
    type(coef_t), intent(in) :: coef
    integer, intent(in) :: n
    real(rp), intent(in), optional :: dt
    call plain_advect(fs%x_d, [vx%x_d, vy%x_d, vz%x_d], s%x_d)
    call end_own_run('scalar-advection', fs%x_d, n)
  end subroutine

  subroutine free(this)
    class(adv_dealias_t), intent(inout) :: this
    frees = frees + 1
  end subroutine
end module
