! Declares the functions of step/for_fortran.cpp.
module mock_binding
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: mock_tables_t
    type(c_ptr) :: nodes, points, lengths, offsets
    integer(c_int) :: listed, groups, first_face_point
  end type

  interface
    subroutine mock_start(bytes, ranks, other_rank_finds_difference, is_affine) bind(c)
      import
      integer(c_int), value :: bytes, ranks, other_rank_finds_difference, is_affine
    end subroutine

    type(c_ptr) function mock_array(lx, name, number) bind(c)
      import
      integer(c_int), value :: lx, number
      character(kind=c_char), intent(in) :: name(*)
    end function

    real(c_double) function mock_volume(lx) bind(c)
      import
      integer(c_int), value :: lx
    end function

    subroutine mock_tables(lx, shared, tables) bind(c)
      import
      integer(c_int), value :: lx, shared
      type(mock_tables_t), intent(out) :: tables
    end subroutine

    type(c_ptr) function mock_random(size) bind(c)
      import
      integer(c_int), value :: size
    end function

    type(c_ptr) function mock_list(arrays, count) bind(c)
      import
      type(c_ptr), intent(in) :: arrays(*)
      integer(c_int), value :: count
    end function

    subroutine mock_read(values, array, size) bind(c)
      import
      real(c_double), intent(out) :: values(*)
      type(c_ptr), value :: array
      integer(c_int), value :: size
    end subroutine

    subroutine mock_write(array, values, size) bind(c)
      import
      type(c_ptr), value :: array
      real(c_double), intent(in) :: values(*)
      integer(c_int), value :: size
    end subroutine

    subroutine mock_expect(what, found, wanted, size) bind(c)
      import
      character(kind=c_char), intent(in) :: what(*)
      real(c_double), intent(in) :: found(*), wanted(*)
      integer(c_int), value :: size
    end subroutine

    type(c_ptr) function mock_second_stream() bind(c)
      import
    end function

    subroutine mock_wait_for(stream) bind(c)
      import
      type(c_ptr), value :: stream
    end subroutine

    integer(c_int) function mock_waits() bind(c)
      import
    end function

    subroutine mock_sum_over_ranks(values, count, is_on_device) bind(c)
      import
      real(c_double), intent(inout) :: values(*)
      integer(c_int), value :: count, is_on_device
    end subroutine

    subroutine mock_largest_over_ranks(measures) bind(c)
      import
      real(c_double), intent(inout) :: measures(*)
    end subroutine

    subroutine plain_join(u) bind(c)
      import
      type(c_ptr), value :: u
    end subroutine

    subroutine plain_advect(force, velocity, u) bind(c)
      import
      type(c_ptr), value :: force, u
      type(c_ptr), intent(in) :: velocity(3)
    end subroutine

    subroutine plain_call_entry(u) bind(c)
      import
      type(c_ptr), value :: u
    end subroutine

    subroutine plain_residual_of_pressure(residual, p, velocity, extrapolated, force, symmetry, inflow, mu, &
                                          rho, time_factor) bind(c)
      import
      type(c_ptr), value :: residual, p, symmetry, inflow
      type(c_ptr), intent(in) :: velocity(3), extrapolated(3), force(3)
      real(c_double), value :: mu, rho, time_factor
    end subroutine

    subroutine plain_helmholtz(w, u, h1, h2) bind(c)
      import
      type(c_ptr), value :: w, u, h1, h2
    end subroutine

    subroutine plain_helmholtz_residual(residual, force, u, h1, h2) bind(c)
      import
      type(c_ptr), value :: residual, force, u, h1, h2
    end subroutine

    subroutine plain_subtract_gradient(residual, p) bind(c)
      import
      type(c_ptr), intent(in) :: residual(3)
      type(c_ptr), value :: p
    end subroutine

    subroutine plain_diagonal(inverse, h1, h2) bind(c)
      import
      type(c_ptr), value :: inverse, h1, h2
    end subroutine

    integer(c_int) function plain_solve(x, f, h1, h2, mask, tolerance, most_iterations, residuals) bind(c)
      import
      type(c_ptr), value :: x, f, h1, h2, mask
      real(c_double), value :: tolerance
      integer(c_int), value :: most_iterations
      real(c_double), intent(out) :: residuals(2)
    end function

    subroutine plain_precondition(z, r, tolerance, most_iterations) bind(c)
      import
      type(c_ptr), value :: z, r
      real(c_double), value :: tolerance
      integer(c_int), value :: most_iterations
    end subroutine
  end interface
end module

! Has what the stand-ins share, and counts what they are asked to do. Neko has no such module.
module mock
  use mock_binding
  implicit none

  integer, parameter :: dp = c_double, elements = 4
  integer :: own_runs = 0, updates = 0, diagonals = 0, frees = 0, sums_over_ranks = 0, values_copied_to_host = 0

contains

  ! Whether the command line has this word.
  logical function is_asked(word)
    character(*), intent(in) :: word
    character(1000) :: line
    call get_command(line)
    is_asked = index(line, ' '//word//' ') > 0
  end function

  subroutine require(condition, fault)
    logical, intent(in) :: condition
    character(*), intent(in) :: fault
    if (.not. condition) error stop fault
  end subroutine

  type(c_ptr) function array_of(lx, name)
    integer, intent(in) :: lx
    character(*), intent(in) :: name
    array_of = mock_array(lx, name//c_null_char, 0)
  end function

  function values_at(array, n) result(values)
    type(c_ptr), intent(in) :: array
    integer, intent(in) :: n
    real(dp) :: values(n)
    call mock_read(values, array, n)
  end function

  subroutine put(array, values)
    type(c_ptr), intent(in) :: array
    real(dp), intent(in) :: values(:)
    call mock_write(array, values, size(values))
  end subroutine

  ! Each of Neko's own parts ends with this. One that is asked to be wrong is out by a part in a million.
  subroutine end_own_run(part, result, n)
    character(*), intent(in) :: part
    type(c_ptr), intent(in) :: result
    integer, intent(in) :: n
    own_runs = own_runs + 1
    if (is_asked('wrong-'//part)) call put(result, values_at(result, n)*(1 + 1e-6_dp))
  end subroutine
end module
