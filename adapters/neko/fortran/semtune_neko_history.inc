! Neko extrapolates the fluid's explicit terms, and adds the backward differences right after that.
! Here the first call only notes its factors, and the second does both in one pass.
module semtune_neko_history
  use, intrinsic :: iso_c_binding
  use device, only: device_get_ptr
  use field, only: field_t
  use field_series, only: field_series_t
  use fluid_pnpn, only: fluid_pnpn_t
  use num_types, only: rp
  use rhs_maker_device, only: rhs_maker_bdf_device_t, rhs_maker_ext_device_t
  use semtune_neko_binding
  use semtune_neko_services
  implicit none
  private
  public :: replace_history

  type, extends(rhs_maker_ext_device_t) :: noted_extrapolation
  contains
    procedure, nopass :: compute_fluid => note_factors
  end type

  type, extends(rhs_maker_bdf_device_t) :: fused_history
  contains
    procedure, nopass :: compute_fluid => advance
  end type

  ! Neither procedure is passed its own object.
  type(fluid_pnpn_t), pointer :: fluid => null()
  type(rhs_maker_ext_device_t) :: nekos_extrapolation
  type(rhs_maker_bdf_device_t) :: nekos_differences
  logical :: is_noted = .false.
  real(rp) :: noted_rho, noted_factors(4)

contains

  subroutine replace_history(scheme)
    type(fluid_pnpn_t), target, intent(inout) :: scheme
    if (scheme%oifs .or. .not. (same_type_as(scheme%makeabf, nekos_extrapolation) .and. &
                                same_type_as(scheme%makebdf, nekos_differences))) then
      call keep('the history', 'the case uses oifs, or a type of its own')
      return
    end if
    fluid => scheme
    deallocate (fluid%makeabf, fluid%makebdf)
    allocate (noted_extrapolation :: fluid%makeabf)
    allocate (fused_history :: fluid%makebdf)
  end subroutine

  subroutine note_factors(fx_lag, fy_lag, fz_lag, fx_laglag, fy_laglag, fz_laglag, fx, fy, fz, rho, ext_coeffs, n)
    type(field_t), intent(inout) :: fx_lag, fy_lag, fz_lag, fx_laglag, fy_laglag, fz_laglag
    real(rp), intent(in) :: rho, ext_coeffs(4)
    integer, intent(in) :: n
    real(rp), intent(inout) :: fx(n), fy(n), fz(n)
    type(fused_history) :: ours
    is_noted = c_associated(fx_lag%x_d, fluid%abx1%x_d) .and. same_type_as(fluid%makebdf, ours) .and. .not. fluid%oifs
    noted_rho = rho
    noted_factors = ext_coeffs
    if (.not. is_noted) call nekos_extrapolation%compute_fluid(fx_lag, fy_lag, fz_lag, fx_laglag, fy_laglag, &
                                                               fz_laglag, fx, fy, fz, rho, ext_coeffs, n)
  end subroutine

  subroutine advance(ulag, vlag, wlag, bfx, bfy, bfz, u, v, w, B, rho, dt, bd, nbd, n)
    integer, intent(in) :: n, nbd
    type(field_t), intent(in) :: u, v, w
    type(field_series_t), intent(in) :: ulag, vlag, wlag
    real(rp), intent(inout) :: bfx(n), bfy(n), bfz(n)
    real(rp), intent(in) :: B(n), dt, rho, bd(4)
    integer :: next
    next = nekos_own_and_ask_again
    do while (next == nekos_own_and_ask_again)
      next = nekos_own
      if (is_noted) next = semtune_neko_advance(fluid%Xh%lx, fluid%msh%nelv, described())
      if (next == nothing) exit
      if (is_noted) call nekos_extrapolation%compute_fluid(fluid%abx1, fluid%aby1, fluid%abz1, fluid%abx2, fluid%aby2, &
                                                           fluid%abz2, bfx, bfy, bfz, noted_rho, noted_factors, n)
      call nekos_differences%compute_fluid(ulag, vlag, wlag, bfx, bfy, bfz, u, v, w, B, rho, dt, bd, nbd, n)
    end do
    is_noted = .false.
  contains
    type(c_history) function described()
      described = c_history([device_get_ptr(bfx), device_get_ptr(bfy), device_get_ptr(bfz), &
                             fluid%abx1%x_d, fluid%aby1%x_d, fluid%abz1%x_d, &
                             fluid%abx2%x_d, fluid%aby2%x_d, fluid%abz2%x_d], &
                            [u%x_d, v%x_d, w%x_d, ulag%lf(1)%x_d, vlag%lf(1)%x_d, wlag%lf(1)%x_d, &
                             ulag%lf(2)%x_d, vlag%lf(2)%x_d, wlag%lf(2)%x_d], device_get_ptr(B), &
                            [noted_rho*noted_factors(1:3), rho/dt*[bd(2), bd(3), merge(bd(4), 0.0_rp, nbd == 3)]])
    end function
  end subroutine
end module
