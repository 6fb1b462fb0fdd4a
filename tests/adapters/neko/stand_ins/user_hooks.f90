module time_state
  implicit none
  type :: time_state_t
    integer :: tstep = 0
  end type
end module

module user_intf
  use field_list, only: field_list_t
  use time_state, only: time_state_t
  implicit none
  private
  public :: user_initialize_intf, user_material_properties_intf, dummy_user_material_properties

  abstract interface
    subroutine user_initialize_intf(time)
      import
      type(time_state_t), intent(in) :: time
    end subroutine

    subroutine user_material_properties_intf(scheme_name, properties, time)
      import
      character(*), intent(in) :: scheme_name
      type(field_list_t), intent(inout) :: properties
      type(time_state_t), intent(in) :: time
    end subroutine
  end interface

  type, public :: user_t
    procedure(user_initialize_intf), nopass, pointer :: initialize => null()
    procedure(user_material_properties_intf), nopass, pointer :: material_properties => null()
  end type

contains

  subroutine dummy_user_material_properties(scheme_name, properties, time)
    character(*), intent(in) :: scheme_name
    type(field_list_t), intent(inout) :: properties
    type(time_state_t), intent(in) :: time
  end subroutine
end module
