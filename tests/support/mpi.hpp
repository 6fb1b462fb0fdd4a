#pragma once

#include "support/sandbox.hpp"

namespace semtune::test {

// Lets mpirun start any number of ranks on this host, as any user.
inline void set_up_mpi(Sandbox& box) {
  for (const char* allowed : {"OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
                              "OMPI_MCA_rmaps_base_oversubscribe"})
    box.set(allowed, "1");
  box.set("OMPI_MCA_hwloc_base_binding_policy", "none");
  box.set("OMPI_MCA_btl", "self,vader");
  box.set("SEMTUNE_EFFORT", "quick");
}

}  // namespace semtune::test
