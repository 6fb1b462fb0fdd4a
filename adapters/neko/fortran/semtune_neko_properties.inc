! In each step Neko copies the whole density to the host, and each scalar's heat capacity, to read
! one value. It calls the hook for material properties just before that, and the residual just after.
! Between the two, this makes the field look empty, so that nothing is copied.
module semtune_neko_properties
  use device, only: device_memcpy, DEVICE_TO_HOST
  use dofmap, only: dofmap_t
  use field, only: field_t
  use num_types, only: rp
  implicit none
  private
  public :: hide_if_unchanged, show_again

  type(dofmap_t), target, save :: no_points
  type(field_t), pointer :: hidden => null()
  type(dofmap_t), pointer :: its_points => null()

contains

  ! Any hook may have changed the field on the device, so the value that Neko uses is looked at.
  subroutine hide_if_unchanged(property)
    type(field_t), pointer, intent(in) :: property
    real(rp) :: first(1)
    call device_memcpy(first, property%x_d, 1, DEVICE_TO_HOST, sync=.true.)
    if (any(transfer(first, [0]) /= transfer(property%x(1, 1, 1, 1), [0]))) return
    ! Neko has no way to set this size, which static storage leaves at 0.
    if (no_points%size() /= 0) return
    hidden => property
    its_points => property%dof
    property%dof => no_points
  end subroutine

  subroutine show_again()
    if (associated(hidden)) hidden%dof => its_points
    nullify (hidden)
  end subroutine
end module
