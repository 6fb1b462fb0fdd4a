#include "support/mpi.hpp"

#if defined(MPI_DRIVER)
namespace semtune::test {
namespace {

void check_mesh_driver(Sandbox& box, const char* ranks, const char* checks) {
  set_up_mpi(box);
  box.set("OMP_NUM_THREADS", "1");
  const core::Finished finished =
      core::run_process({"timeout", "300", MPIEXEC, "-n", ranks,
                         fs::path(MPI_DRIVER).replace_filename("mpi_mesh_driver"), checks});
  INFO(finished.errors);
  CHECK(finished.exit_status == 0);
}

}  // namespace

TEST_CASE("On 1 to 7 ranks, the nodes are those of the coordinates, and have the same bits",
          "[unsanitized]") {
  Sandbox box;
  check_mesh_driver(box, "7", "all");
}

TEST_ON_GPUS("An exchange through the host gives every rank the same bits", through_host, "") {
  check_mesh_driver(box, "4", "sums");
}

}  // namespace semtune::test
#endif
