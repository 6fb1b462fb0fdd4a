! Stands in for the modules of Neko 1.0 that semtune's module uses. Their names, intents, private items
! and deferred procedures are Neko's, as far as it meets them, and their work is done by plain loops.
! BITS and IS_HIP say how this Neko was configured.
module num_types
  use, intrinsic :: iso_c_binding, only: c_double, c_float
  implicit none
  private
  integer, public, parameter :: rp = merge(c_double, c_float, BITS == 64)
end module

module neko_config
  implicit none
  integer, parameter :: NEKO_BCKND_HIP = IS_HIP, NEKO_BCKND_CUDA = 1 - IS_HIP
  ! Neko has a constant here. With a variable, one program serves for both builds.
  logical :: NEKO_DEVICE_MPI = .false.
end module

module utils
  implicit none
contains
  subroutine neko_warning(message)
    character(*) :: message
    print '(2a)', 'Neko warns: ', message
  end subroutine

  subroutine neko_error(message)
    character(*) :: message
    error stop message
  end subroutine
end module

include 'mock.f90'
include 'ranks.f90'
include 'device.f90'
include 'fields.f90'
include 'gather_scatter.f90'
include 'coefs.f90'
include 'conditions.f90'
include 'cfl.f90'
include 'krylov.f90'
include 'cg.f90'
include 'gmres.f90'
include 'hsmg.f90'
include 'projection.f90'
include 'advection.f90'
include 'history.f90'
include 'residuals.f90'
include 'scalar_residual.f90'
include 'user_hooks.f90'
include 'case.f90'
