module field_series
  use field, only: field_t
  implicit none
  private
  type, public :: field_series_t
    type(field_t) :: lf(2)
  end type
end module

module rhs_maker_device
  use device, only: device_get_ptr
  use field, only: field_t
  use field_series, only: field_series_t
  use mock
  use num_types, only: rp
  implicit none
  private

  type, public :: rhs_maker_ext_device_t
  contains
    procedure, nopass :: compute_fluid => extrapolate
  end type

  type, public :: rhs_maker_bdf_device_t
  contains
    procedure, nopass :: compute_fluid => add_differences
  end type

contains

  subroutine extrapolate(fx_lag, fy_lag, fz_lag, fx_laglag, fy_laglag, fz_laglag, fx, fy, fz, rho, ext_coeffs, n)
    type(field_t), intent(inout) :: fx_lag, fy_lag, fz_lag, fx_laglag, fy_laglag, fz_laglag
    real(rp), intent(in) :: rho, ext_coeffs(4)
    integer, intent(in) :: n
    real(rp), intent(inout) :: fx(n), fy(n), fz(n)
    call one([device_get_ptr(fx), fx_lag%x_d, fx_laglag%x_d])
    call one([device_get_ptr(fy), fy_lag%x_d, fy_laglag%x_d])
    call one([device_get_ptr(fz), fz_lag%x_d, fz_laglag%x_d])
  contains
    subroutine one(forces)
      type(c_ptr), intent(in) :: forces(3)
      real(dp) :: values(n, 3)
      integer :: k
      values = reshape([(values_at(forces(k), n), k=1, 3)], [n, 3])
      call put(forces(1), rho*matmul(values, real(ext_coeffs(1:3), dp)))
      call put(forces(2), values(:, 1))
      call put(forces(3), values(:, 2))
    end subroutine
  end subroutine

  subroutine add_differences(ulag, vlag, wlag, bfx, bfy, bfz, u, v, w, B, rho, dt, bd, nbd, n)
    integer, intent(in) :: n, nbd
    type(field_t), intent(in) :: u, v, w
    type(field_series_t), intent(in) :: ulag, vlag, wlag
    real(rp), intent(inout) :: bfx(n), bfy(n), bfz(n)
    real(rp), intent(in) :: B(n), dt, rho, bd(4)
    call one(device_get_ptr(bfx), [u%x_d, ulag%lf%x_d])
    call one(device_get_ptr(bfy), [v%x_d, vlag%lf%x_d])
    call one(device_get_ptr(bfz), [w%x_d, wlag%lf%x_d])
    call end_own_run('history', device_get_ptr(bfz), n)
  contains
    subroutine one(force, velocities)
      type(c_ptr), intent(in) :: force, velocities(3)
      integer :: k
      do k = 1, nbd
        call put(force, values_at(force, n) + rho/dt*bd(k + 1)*values_at(device_get_ptr(B), n)*values_at(velocities(k), n))
      end do
    end subroutine
  end subroutine
end module
