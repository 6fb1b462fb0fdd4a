! Asks for the CFL number of the mesh, and of two that a hook might have made of it.
module cfl_numbers
  use cfl_entry, only: device_cfl
  use comparison
  use mock
  use set_up
  implicit none
  private
  public :: ask_for_cfl

contains

  subroutine ask_for_cfl()
    real(dp), parameter :: weights(4) = [1, 5, 5, 1]/6.0_dp
    real(dp) :: inverse_jacobian(n), drdx(n)
    integer :: i, j, k, e
    inverse_jacobian = [((((weights(i)*weights(j)*weights(k), i=1, 4), j=1, 4), k=1, 4), e=1, elements)]
    inverse_jacobian = inverse_jacobian/values_at(coef%B_d, n)
    drdx = values_at(coef%drdx_d, n)
    call put(change(1)%x_d, inverse_jacobian)
    call ask_once()
    call put(coef%drdx_d, 100*drdx)
    call ask_once()
    call put(coef%drdx_d, drdx)
    call put(change(1)%x_d, [100*inverse_jacobian(1), inverse_jacobian(2:)])
    call ask_once()
    call say('CFL numbers by Neko', own_runs)
    own_runs = 0
  end subroutine

  ! The first values of any three fields serve as the inverse spacings.
  subroutine ask_once()
    associate (c => coef)
      call compare('the CFL number', &
                   [real(device_cfl(dt, velocity(1)%x_d, velocity(2)%x_d, velocity(3)%x_d, c%drdx_d, c%dsdx_d, &
                                    c%dtdx_d, c%drdy_d, c%dsdy_d, c%dtdy_d, c%drdz_d, c%dsdz_d, c%dtdz_d, &
                                    source(1)%x_d, source(2)%x_d, source(3)%x_d, change(1)%x_d, elements, 4), dp)])
    end associate
  end subroutine
end module
