! Has Neko's entry for the CFL number. Only a call from another file reaches the adapter.
module cfl_entry
  use mock
  use neko_config, only: NEKO_BCKND_HIP
  use num_types, only: rp
  implicit none

  character(*), parameter :: cfl_name = trim(merge('hip_cfl ', 'cuda_cfl', NEKO_BCKND_HIP == 1))

contains

  real(rp) function device_cfl(dt, u, v, w, drdx, dsdx, dtdx, drdy, dsdy, dtdy, drdz, dsdz, dtdz, dr, ds, dtt, &
                               jacinv, nel, lx) bind(c, name=cfl_name)
    real(rp), intent(in) :: dt
    type(c_ptr), value :: u, v, w, drdx, dsdx, dtdx, drdy, dsdy, dtdy, drdz, dsdz, dtdz, dr, ds, dtt, jacinv
    integer(c_int), intent(in) :: nel, lx
    own_runs = own_runs + 1
    device_cfl = real(dt*maxval(along(drdx, drdy, drdz, dr, 1) + along(dsdx, dsdy, dsdz, ds, lx) + &
                                along(dtdx, dtdy, dtdz, dtt, lx**2)), rp)
  contains
    function along(x, y, z, inverse_spacing, stride) result(speeds)
      type(c_ptr), intent(in) :: x, y, z, inverse_spacing
      integer, intent(in) :: stride
      real(dp) :: speeds(nel*lx**3), factors(lx)
      integer :: n, q
      n = size(speeds)
      factors = values_at(inverse_spacing, lx)
      speeds = values_at(x, n)*values_at(u, n) + values_at(y, n)*values_at(v, n) + values_at(z, n)*values_at(w, n)
      speeds = abs(speeds*values_at(jacinv, n)*[(factors(mod(q/stride, lx) + 1), q=0, n - 1)])
    end function
  end function
end module
