! Takes the pressure's solve in the arrays of Neko's GMRES, with whatever preconditioner that has.
module semtune_neko_gmres_solve
  use, intrinsic :: iso_c_binding
  use ax_product, only: ax_t
  use bc_list, only: bc_list_t
  use coefs, only: coef_t
  use device, only: device_get_ptr
  use field, only: field_t
  use gather_scatter, only: gs_t
  use gmres_device, only: gmres_device_t
  use krylov, only: ksp_monitor_t
  use num_types, only: rp
  use semtune_neko_binding
  use semtune_neko_operators
  use semtune_neko_services
  implicit none
  private
  public :: solve_by_gmres

contains

  type(ksp_monitor_t) function solve_by_gmres(nekos, Ax, x, f, n, coef, blst, gs_h, niter) result(outcome)
    type(gmres_device_t), target, intent(inout) :: nekos
    class(ax_t), intent(in) :: Ax
    type(field_t), intent(inout) :: x
    integer, intent(in) :: n
    real(rp), intent(in) :: f(n)
    type(coef_t), intent(inout) :: coef
    type(bc_list_t), target, intent(inout) :: blst
    type(gs_t), target, intent(inout) :: gs_h
    integer, optional, intent(in) :: niter
    type(c_gmres) :: gmres
    type(c_system) :: system
    integer :: next
    gmres = c_gmres(space_of(coef, gs_h, of_pressure%affine), of_pressure%uniform, c_loc(nekos), &
                    c_funloc(precondition), c_loc(nekos%v_d), c_loc(nekos%z_d), nekos%w_d, nekos%r_d, &
                    nekos%abs_tol, nekos%max_iter, nekos%m_restart)
    if (present(niter)) gmres%most_iterations = niter
    system = c_system(x%x_d, device_get_ptr(f), address_of(blst))
    next = nekos_own_and_ask_again
    do while (next == nekos_own_and_ask_again)
      if (nekos%monitor .or. nekos%m_restart >= longest_list) then
        call keep("the pressure's solver", 'it has a monitor, or restarts after more than 63 iterations')
        next = nekos_own
      else
        next = semtune_neko_gmres(gmres, system)
      end if
      if (next /= nothing) outcome = nekos%solve(Ax, x, f, n, coef, blst, gs_h, niter)
    end do
    if (next /= nothing) return
    outcome%iter = system%iterations
    outcome%res_start = real(system%first_residual, rp)
    outcome%res_final = real(system%last_residual, rp)
    outcome%converged = nekos%is_converged(outcome%iter, outcome%res_final)
  end function

  subroutine precondition(address, vector) bind(c, name='')
    type(c_ptr), value :: address
    integer(c_int), value :: vector
    type(gmres_device_t), pointer :: nekos
    call c_f_pointer(address, nekos)
    call nekos%M%solve(nekos%z(:, vector + 1), nekos%v(:, vector + 1), size(nekos%v, 1))
  end subroutine
end module
