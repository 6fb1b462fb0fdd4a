program collective
  use mpi_f08
  use semtune
  use semtune_mpi
  implicit none
  type(semtune_plan) :: plan

  call MPI_Init()
  if (semtune_mpi_tune_or_load(MPI_COMM_WORLD%MPI_VAL, 2, plan) /= SEMTUNE_SUCCESS) error stop 1
  print '(a)', semtune_plan_json(plan)
  call semtune_plan_destroy(plan)
  call MPI_Finalize()
end program collective
