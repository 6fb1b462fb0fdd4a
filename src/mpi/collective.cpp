// Makes one decision for each kind of device in a job.
#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "team.hpp"

using namespace semtune;
using namespace semtune::mpi;

namespace {

// MPI's own waits spin, on cores that the tuning rank's compilers and timings need.
void sleep_until_all_arrive(MPI_Comm comm) {
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(MPI_Ibarrier(comm, &request));
  const auto start = std::chrono::steady_clock::now();
  for (int done = 0; check_mpi(MPI_Test(&request, &done, MPI_STATUS_IGNORE)), done == 0;) {
    const auto waited = std::chrono::steady_clock::now() - start;
    std::this_thread::sleep_for(
        std::min<std::chrono::nanoseconds>(waited / 20, std::chrono::milliseconds(5)));
  }
}

// Carries one collective call through its steps.
class Collective : Team {
 public:
  explicit Collective(MPI_Comm comm) : Team(comm), comm_(comm) {}
  Collective(const Collective&) = delete;
  Collective& operator=(const Collective&) = delete;
  ~Collective() {
    semtune_plan_destroy(plan_);
    if (kind_ != MPI_COMM_NULL) MPI_Comm_free(&kind_);
  }

  void run(int lx, const semtune_options* options, semtune_plan** plan) {
    semtune_request request{};
    attempt([&] {
      required(plan, "plan");
      check(semtune_describe_request(lx, options, &request));
    });
    check_mpi(MPI_Comm_split(comm_, static_cast<int>(request.device_kind % INT_MAX), 0, &kind_));
    const std::int64_t elements = agree_on(request);
    const bool leader = rank_in(kind_) == 0;
    const bool all_well = first_failed() == nobody;

    std::string bytes;
    if (leader && all_well) attempt([&] { bytes = decide(lx, options, elements); });
    sleep_until_all_arrive(comm_);
    broadcast(bytes, 0, kind_);
    if (!leader && !bytes.empty())
      attempt([&] { check(semtune_plan_import(bytes.data(), bytes.size(), options, &plan_)); });
    share_failure();
    if (plan != nullptr) *plan = std::exchange(plan_, nullptr);
  }

 private:
  // Returns the largest element count, or -1 if no rank gives one.
  std::int64_t agree_on(const semtune_request& request) {
    const auto problem = static_cast<std::int64_t>(request.problem);
    std::array<std::int64_t, 3> most{request.elements, problem, ~problem};
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, most.data(), most.size(), MPI_INT64_T, MPI_MAX, kind_));
    attempt([&] {
      if (most[1] == ~most[2]) return;
      throw Error(
          SEMTUNE_BAD_ARGUMENT,
          "ranks with the same kind of device differ in lx, operator, precision, basis, lxd, "
          "cluster, strategy or reproducible");
    });
    return most[0];
  }

  std::string decide(int lx, const semtune_options* options, std::int64_t elements) {
    semtune::Options agreed;
    if (options != nullptr) check(semtune_options_assign(agreed.get(), options));
    if (elements >= 0) agreed.elements(elements);
    check(semtune_tune_or_load(lx, agreed.get(), &plan_));
    const void* bytes = nullptr;
    std::size_t size = 0;
    check(semtune_plan_export(plan_, &bytes, &size));
    return {static_cast<const char*>(bytes), size};
  }

  MPI_Comm comm_;
  MPI_Comm kind_ = MPI_COMM_NULL;  // the ranks with this one's kind of device
  semtune_plan* plan_ = nullptr;
};

}  // namespace

semtune_status semtune_mpi_tune_or_load(MPI_Comm comm, int lx, const semtune_options* options,
                                        semtune_plan** plan) {
  return guarded([&] {
    require_usable(comm);
    Collective(comm).run(lx, options, plan);
  });
}

semtune_status semtune_mpi_tune_or_load_f(MPI_Fint comm, int lx, const semtune_options* options,
                                          semtune_plan** plan) {
  return semtune_mpi_tune_or_load(from_fortran(comm), lx, options, plan);
}
