! The Fortran form of semtune_mpi.h. A program that uses it links with libsemtune_mpi.
module semtune_mpi
  use, intrinsic :: iso_c_binding
  use semtune, only: semtune_options, semtune_plan
  implicit none
  private
  public :: semtune_mpi_tune_or_load

contains

  ! `comm` is an integer handle, or the MPI_VAL of a type(MPI_Comm).
  integer function semtune_mpi_tune_or_load(comm, lx, plan, options) result(status)
    integer, intent(in) :: comm, lx
    type(semtune_plan), intent(inout) :: plan
    type(semtune_options), intent(in), optional :: options
    type(semtune_options) :: given
    interface
      integer(c_int) function in_c(comm, lx, options, plan) bind(c, name='semtune_mpi_tune_or_load_f')
        import
        integer(c_int), value :: comm, lx
        type(c_ptr), value :: options
        type(c_ptr), intent(inout) :: plan
      end function in_c
    end interface
    if (present(options)) given = options
    status = in_c(int(comm, c_int), int(lx, c_int), given%handle, plan%handle)
  end function semtune_mpi_tune_or_load

end module semtune_mpi
