! Keeps whole solutions, and makes them orthonormal in the operator's product as Neko does.
module projection
  use ax_product, only: ax_t
  use bc_list, only: bc_list_t
  use coefs, only: coef_t
  use comm, only: pe_size
  use device, only: device_map
  use field, only: field_t
  use mock
  use num_types, only: rp
  implicit none
  private

  ! Neko's controller of the step says this, as the steps since it has last chosen a length.
  integer, public :: dt_last_change = 0

  type, public :: projection_t
    real(rp), allocatable :: bb(:, :), xbar(:)
    type(c_ptr), allocatable :: xx_d(:), bb_d(:)
    type(c_ptr) :: xbar_d, xx_d_d, bb_d_d
    integer :: m = 0, L = 0, proj_m = 0, activ_step = 1
    real(rp) :: proj_res
  contains
    procedure :: init, log_info, pre_solving, post_solving
  end type

contains

  subroutine init(this, n, L)
    class(projection_t), intent(inout) :: this
    integer, intent(in) :: n, L
    integer :: k
    this%L = L
    allocate (this%bb(n, L), this%xbar(n), this%bb_d(L))
    this%xx_d = [(mock_random(n), k=1, L)]
    do k = 1, L
      call device_map(this%bb(:, k), this%bb_d(k), n)
    end do
    call device_map(this%xbar, this%xbar_d, n)
    this%xx_d_d = mock_list(this%xx_d, L)
    this%bb_d_d = mock_list(this%bb_d, L)
  end subroutine

  subroutine log_info(this, string, tstep)
    class(projection_t), intent(in) :: this
    character(*), intent(in) :: string
    integer, intent(in) :: tstep
  end subroutine

  real(dp) function product_of(a_d, b_d, coef, n)
    type(c_ptr), intent(in) :: a_d, b_d
    type(coef_t), intent(in) :: coef
    integer, intent(in) :: n
    product_of = sum(values_at(a_d, n)*values_at(coef%mult_d, n)*values_at(b_d, n))*pe_size
  end function

  subroutine add(to_d, weight, from_d, n)
    type(c_ptr), intent(in) :: to_d, from_d
    real(dp), intent(in) :: weight
    integer, intent(in) :: n
    call put(to_d, values_at(to_d, n) + weight*values_at(from_d, n))
  end subroutine

  subroutine pre_solving(this, b, tstep, coef)
    class(projection_t), intent(inout) :: this
    type(field_t), intent(in) :: b
    integer, intent(in) :: tstep
    type(coef_t), intent(in) :: coef
    real(dp) :: weights(this%m)
    integer :: k
    if (tstep <= this%activ_step .or. this%L == 0) return
    if (dt_last_change == 0) then
      this%m = 0
      this%proj_m = 0
    end if
    if (dt_last_change < this%activ_step .or. this%m == 0) return
    this%proj_m = this%m
    this%proj_res = real(sqrt(product_of(b%x_d, b%x_d, coef, b%size())/coef%volume), rp)
    weights = [(product_of(b%x_d, this%xx_d(k), coef, b%size()), k=1, this%m)]
    call put(this%xbar_d, spread(0.0_dp, 1, b%size()))
    do k = 1, this%m
      call add(this%xbar_d, weights(k), this%xx_d(k), b%size())
      call add(b%x_d, -weights(k), this%bb_d(k), b%size())
    end do
  end subroutine

  subroutine post_solving(this, x, Ax, coef, conditions, tstep)
    class(projection_t), intent(inout) :: this
    type(field_t), intent(in) :: x
    class(ax_t), intent(in) :: Ax
    type(coef_t), intent(in) :: coef
    type(bc_list_t), intent(inout) :: conditions
    integer, intent(in) :: tstep
    real(dp) :: weight
    integer :: k, n
    if (tstep <= this%activ_step .or. this%L == 0 .or. dt_last_change < this%activ_step) return
    n = x%size()
    if (this%m > 0) call add(x%x_d, 1.0_dp, this%xbar_d, n)
    this%m = mod(this%m, this%L) + 1
    associate (solution => this%xx_d(this%m), result => this%bb_d(this%m))
      call put(solution, values_at(x%x_d, n))
      call Ax%compute(this%bb(:, this%m), x%x, coef, coef%msh, coef%Xh)
      call plain_join(result)
      call conditions%apply_scalar_device(result)
      do k = 1, this%m - 1
        weight = -product_of(result, this%xx_d(k), coef, n)
        call add(solution, weight, this%xx_d(k), n)
        call add(result, weight, this%bb_d(k), n)
      end do
      weight = sqrt(product_of(solution, result, coef, n))
      if (weight > 0) then
        call put(solution, values_at(solution, n)/weight)
        call put(result, values_at(result, n)/weight)
      else
        this%m = this%m - 1
      end if
    end associate
  end subroutine
end module

module projection_vel
  use projection, only: projection_t
  implicit none
  private

  type, public :: projection_vel_t
    type(projection_t) :: proj_u, proj_v, proj_w
    integer :: activ_step = 1
  end type
end module
