! Puts a fused Schwarz smoother, and a coarse solve that stays on the device, in place of Neko's hsmg.
module semtune_neko_hsmg
  use, intrinsic :: iso_c_binding
  use coefs, only: coef_t
  use device, only: device_get_ptr
  use fluid_pnpn, only: fluid_pnpn_t
  use hsmg, only: hsmg_t
  use num_types, only: rp
  use precon, only: pc_t
  use schwarz, only: schwarz_t
  use semtune_neko_binding
  use semtune_neko_cg
  use semtune_neko_services
  implicit none
  private
  public :: replace_hsmg

  type, extends(pc_t) :: fused_hsmg
    class(pc_t), allocatable :: nekos
  contains
    procedure :: solve => precondition
    procedure :: update => update_hsmg
  end type

contains

  subroutine replace_hsmg(fluid)
    type(fluid_pnpn_t), target, intent(inout) :: fluid
    type(fused_hsmg), allocatable :: fused
    select type (pc => fluid%pc_prs)
    type is (hsmg_t)
      ! Under tamg there is no such solver.
      if (allocated(pc%crs_solver) .and. fluid%Xh%lx > pc%Xh_mg%lx) then
        if (is_plain_cg(pc%crs_solver) .and. associated(fluid%ksp_prs%M, fluid%pc_prs)) allocate (fused)
      end if
    end select
    if (allocated(fused)) then
      call move_alloc(fluid%pc_prs, fused%nekos)
      call move_alloc(fused, fluid%pc_prs)
      ! set_pc would refuse a second preconditioner.
      fluid%ksp_prs%M => fluid%pc_prs
    else
      call keep("the pressure's preconditioner", &
                'it is not hsmg, at an order of 3 or more, with cg and jacobi on the coarse grid')
    end if
  end subroutine

  type(c_level) function level_of(coef, smoother)
    type(coef_t), intent(in) :: coef
    type(schwarz_t), pointer, intent(in) :: smoother
    level_of = c_level(space_of(coef, smoother%gs_h), address_of(smoother%bclst), &
                       tables_of(smoother%gs_schwarz), smoother%fdm%s_d, smoother%fdm%d_d, smoother%wt_d)
  end function

  subroutine precondition(this, z, r, n)
    class(fused_hsmg), intent(inout) :: this
    integer, intent(in) :: n
    real(rp), intent(inout) :: z(n), r(n)
    type(c_multigrid) :: multigrid
    integer :: next
    select type (pc => this%nekos)
    type is (hsmg_t)
      multigrid = c_multigrid(level_of(pc%grids(3)%coef, pc%grids(3)%schwarz), &
                              level_of(pc%grids(2)%coef, pc%grids(2)%schwarz), &
                              solver_of(pc%crs_solver, pc%ax, pc%c_crs, pc%grids(1)%gs_h, pc%niter), &
                              address_of(pc%grids(1)%bclst))
    end select
    next = nekos_own_and_ask_again
    do while (next == nekos_own_and_ask_again)
      next = semtune_neko_precondition(multigrid, device_get_ptr(z), device_get_ptr(r))
      if (next /= nothing) call this%nekos%solve(z, r, n)
    end do
  end subroutine

  subroutine update_hsmg(this)
    class(fused_hsmg), intent(inout) :: this
    call this%nekos%update()
  end subroutine
end module
