! Keeps the results of step 0, which Neko's own types take, and holds each later step to them.
module comparison
  use field, only: field_t
  use krylov, only: ksp_monitor_t
  use mock
  implicit none
  private
  public :: start_step, compare, end_part, say

  interface compare
    module procedure compare_values, compare_field, compare_outcome
  end interface

  type :: kept_t
    real(dp), allocatable :: values(:)
  end type

  type(kept_t) :: kept(150)
  integer :: step, results
  logical, public :: is_other_case = .false.

contains

  subroutine start_step(number)
    integer, intent(in) :: number
    step = number
    results = 0
  end subroutine

  subroutine compare_values(what, values)
    character(*), intent(in) :: what
    real(dp), intent(in) :: values(:)
    results = results + 1
    if (is_other_case) return
    if (step == 0) kept(results)%values = values
    call mock_expect(what//c_null_char, values, kept(results)%values, size(values))
  end subroutine

  ! The field then gets Neko's values, so that no part inherits the rounding of those before it.
  subroutine compare_field(what, f)
    character(*), intent(in) :: what
    type(field_t), intent(in) :: f
    call compare_values(what, values_at(f%x_d, f%size()))
    call put(f%x_d, kept(results)%values)
  end subroutine

  subroutine compare_outcome(what, outcome)
    character(*), intent(in) :: what
    type(ksp_monitor_t), intent(in) :: outcome
    call compare_values(what//"'s iterations", [real(outcome%iter, dp)])
    call compare_values(what//"'s first residual", [real(outcome%res_start, dp)])
    call compare_values(what//"'s last residual", [real(outcome%res_final, dp)])
    call compare_values(what//"'s convergence", [merge(1.0_dp, 0.0_dp, outcome%converged)])
  end subroutine

  ! Neko's own results would pass the comparisons too, so the test has to know where those were.
  subroutine end_part(name)
    character(*), intent(in) :: name
    if (own_runs > 0) print '(a, i0, 2a)', 'step ', step, ', by Neko: ', name
    own_runs = 0
  end subroutine

  subroutine say(what, count)
    character(*), intent(in) :: what
    integer, intent(in) :: count
    print '(a, i0, 3a, i0)', 'step ', step, ', ', what, ': ', count
  end subroutine
end module
