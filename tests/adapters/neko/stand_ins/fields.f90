module space
  implicit none
  type :: space_t
    integer :: lx, ly, lz
  end type
end module

module mesh
  implicit none
  type :: mesh_t
    integer :: nelv, gdim
  end type
end module

module dofmap
  use mock, only: elements
  implicit none
  private

  type, public :: dofmap_t
    integer, private :: ntot
  contains
    procedure :: init, size => dofmap_size
  end type

contains

  subroutine init(this, lx)
    class(dofmap_t), intent(inout) :: this
    integer, intent(in) :: lx
    this%ntot = elements*lx**3
  end subroutine

  pure integer function dofmap_size(this)
    class(dofmap_t), intent(in) :: this
    dofmap_size = this%ntot
  end function
end module

module field
  use, intrinsic :: iso_c_binding, only: c_ptr
  use device, only: device_map
  use dofmap, only: dofmap_t
  use num_types, only: rp
  implicit none
  private

  type, public :: field_t
    real(rp), allocatable :: x(:, :, :, :)
    type(c_ptr) :: x_d
    type(dofmap_t), pointer :: dof
  contains
    procedure :: init, size => field_size
  end type

  type, public :: field_ptr_t
    type(field_t), pointer :: ptr => null()
  end type

contains

  ! Its values on the device are random.
  subroutine init(this, dof)
    class(field_t), intent(inout) :: this
    type(dofmap_t), pointer, intent(in) :: dof
    this%dof => dof
    allocate (this%x(dof%size(), 1, 1, 1), source=0.0_rp)
    call device_map(this%x, this%x_d, dof%size())
  end subroutine

  pure integer function field_size(this)
    class(field_t), intent(in) :: this
    field_size = this%dof%size()
  end function
end module

module field_list
  use field, only: field_ptr_t
  implicit none
  private
  type, public :: field_list_t
    type(field_ptr_t), allocatable :: items(:)
  end type
end module
