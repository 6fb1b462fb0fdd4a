! Has what the module's solvers share: each stands in front of the one that it replaces.
module semtune_neko_solvers
  use krylov, only: ksp_t
  use num_types, only: rp
  use precon, only: pc_t
  implicit none
  private

  type, public, abstract, extends(ksp_t) :: outer_solver
    class(ksp_t), allocatable :: inner
  contains
    procedure :: init => init_both
    procedure :: free => free_inner
    procedure :: take_in, pass_settings_on
  end type

contains

  subroutine take_in(this, solver)
    class(outer_solver), intent(inout) :: this
    class(ksp_t), allocatable, intent(inout) :: solver
    call this%ksp_init(solver%max_iter, solver%rel_tol, solver%abs_tol, solver%M, solver%monitor)
    call move_alloc(solver, this%inner)
  end subroutine

  ! A user file may change a solver's settings at any time.
  subroutine pass_settings_on(this)
    class(outer_solver), intent(inout) :: this
    this%inner%M => this%M
    this%inner%rel_tol = this%rel_tol
    this%inner%abs_tol = this%abs_tol
    this%inner%max_iter = this%max_iter
    this%inner%monitor = this%monitor
  end subroutine

  subroutine init_both(this, n, max_iter, M, rel_tol, abs_tol, monitor)
    class(outer_solver), target, intent(inout) :: this
    integer, intent(in) :: n, max_iter
    class(pc_t), optional, intent(in), target :: M
    real(rp), optional, intent(in) :: rel_tol, abs_tol
    logical, optional, intent(in) :: monitor
    call this%inner%init(n, max_iter, M, rel_tol, abs_tol, monitor)
    call this%ksp_init(max_iter, rel_tol, abs_tol, this%inner%M, monitor)
  end subroutine

  subroutine free_inner(this)
    class(outer_solver), intent(inout) :: this
    call this%inner%free()
  end subroutine
end module
