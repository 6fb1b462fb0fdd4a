! A second rank is the mirror image of the first, so nothing has to be sent.
module mpi_f08
  use mock
  use neko_config, only: NEKO_DEVICE_MPI
  implicit none
  private
  public :: MPI_Allreduce

  type, public :: MPI_Handle
    integer :: value
  end type

  integer, public, parameter :: MPI_IN_PLACE = -1
  type(MPI_Handle), public, parameter :: MPI_DOUBLE_PRECISION = MPI_Handle(1), MPI_SUM = MPI_Handle(2), &
                                         MPI_MAX = MPI_Handle(3)

contains

  subroutine MPI_Allreduce(sent, received, count, datatype, op, comm)
    integer, intent(in) :: sent, count
    real(dp), intent(inout) :: received(*)
    type(MPI_Handle), intent(in) :: datatype, op, comm
    if (op%value == MPI_MAX%value) then
      if (count >= 3) call mock_largest_over_ranks(received)
    else
      sums_over_ranks = sums_over_ranks + 1
      call mock_sum_over_ranks(received, count, merge(1, 0, NEKO_DEVICE_MPI))
    end if
  end subroutine
end module

module comm
  use mpi_f08, only: MPI_Handle
  implicit none
  private
  type(MPI_Handle), public :: NEKO_COMM = MPI_Handle(4)
  integer, public :: pe_rank = 0, pe_size = 1
end module
