module user
  use neko
  implicit none
contains
  subroutine user_setup(user)
    type(user_t), intent(inout) :: user
    call semtune_take_over(user)
  end subroutine
end module
