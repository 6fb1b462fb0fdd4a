! A list is one mask here, which is 0 where the conditions hold.
module bc_list
  use mock
  implicit none
  private

  type, public :: bc_list_t
    type(c_ptr), private :: items = c_null_ptr
    integer, private :: size_ = 0
  contains
    procedure :: init, is_empty, apply_scalar_device, mask
  end type

contains

  subroutine init(this, lx, name)
    class(bc_list_t), intent(inout) :: this
    integer, intent(in) :: lx
    character(*), intent(in) :: name
    this%items = array_of(lx, name)
    this%size_ = elements*lx**3
  end subroutine

  logical function is_empty(this)
    class(bc_list_t), intent(in) :: this
    is_empty = this%size_ == 0
  end function

  subroutine apply_scalar_device(this, x_d)
    class(bc_list_t), intent(inout) :: this
    type(c_ptr), intent(inout) :: x_d
    call put(x_d, values_at(this%items, this%size_)*values_at(x_d, this%size_))
  end subroutine

  type(c_ptr) function mask(this)
    class(bc_list_t), intent(in) :: this
    mask = this%items
  end function
end module

! A surface has a weight at each point here, which stands for every component of its normal.
module facet_normal
  use mock
  implicit none
  private

  type, public :: facet_normal_t
    integer, allocatable :: msk(:)
    type(c_ptr) :: weight_d
    integer, private :: n
  contains
    procedure :: init, apply_surfvec_dev
  end type

contains

  subroutine init(this, lx, name)
    class(facet_normal_t), intent(inout) :: this
    integer, intent(in) :: lx
    character(*), intent(in) :: name
    integer :: point
    this%n = elements*lx**3
    associate (is_on => values_at(array_of(lx, name), this%n) < 0.5_dp .and. .not. is_asked('no-surfaces'))
      allocate (this%msk(0:count(is_on)))
      this%msk(:) = [count(is_on), pack([(point, point=1, this%n)], is_on)]
      this%weight_d = mock_random(this%n)
      call put(this%weight_d, merge(values_at(this%weight_d, this%n), 0.0_dp, is_on))
    end associate
  end subroutine

  subroutine apply_surfvec_dev(this, x_d, y_d, z_d, u_d, v_d, w_d, strm)
    class(facet_normal_t), intent(in), target :: this
    type(c_ptr) :: x_d, y_d, z_d, u_d, v_d, w_d
    type(c_ptr), optional :: strm
    call write_flow(x_d, u_d)
    call write_flow(y_d, v_d)
    call write_flow(z_d, w_d)
  contains
    subroutine write_flow(flow_d, velocity_d)
      type(c_ptr), intent(in) :: flow_d, velocity_d
      real(dp) :: flow(this%n), everywhere(this%n)
      flow = values_at(flow_d, this%n)
      everywhere = values_at(this%weight_d, this%n)*values_at(velocity_d, this%n)
      flow(this%msk(1:)) = everywhere(this%msk(1:))
      call put(flow_d, flow)
    end subroutine
  end subroutine
end module
