// This is built on the public interface alone. Every rank makes the same collective calls, whatever
// has failed: a failure is kept until the end, where all learn of it.
#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <optional>
#include <semtune/semtune_mpi.hpp>
#include <thread>

#include "other_mpi.hpp"

namespace {

using semtune::Error;
using semtune::detail::check;

void check_mpi(int code) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw Error(SEMTUNE_RUNTIME_ERROR, std::string("MPI: ") + text.data());
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  check_mpi(MPI_Comm_rank(comm, &rank));
  return rank;
}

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
class Collective {
 public:
  explicit Collective(MPI_Comm comm) : comm_(comm) {}
  Collective(const Collective&) = delete;
  Collective& operator=(const Collective&) = delete;
  ~Collective() {
    semtune_plan_destroy(plan_);
    if (kind_ != MPI_COMM_NULL) MPI_Comm_free(&kind_);
  }

  void run(int lx, const semtune_options* options, semtune_plan** plan) {
    semtune_request request{};
    attempt([&] {
      if (plan == nullptr) throw Error(SEMTUNE_BAD_ARGUMENT, "plan is null");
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
  static constexpr int nobody = INT_MAX;

  template <class Work>
  void attempt(const Work& work) {
    try {
      if (!failure_) work();
    } catch (const Error& error) {
      failure_ = error;
    } catch (const std::bad_alloc&) {
      failure_ = out_of_memory_;
    }
  }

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

  // The bytes go in pieces, so that a rank which runs out of memory still takes part to the end.
  void broadcast(std::string& bytes, int root, MPI_Comm comm) {
    const bool sending = rank_in(comm) == root;
    std::uint64_t size = bytes.size();
    check_mpi(MPI_Bcast(&size, 1, MPI_UINT64_T, root, comm));
    std::array<char, 1U << 15U> piece{};
    for (std::uint64_t done = 0; done < size; done += piece.size()) {
      const auto length = std::min<std::uint64_t>(piece.size(), size - done);
      check_mpi(MPI_Bcast(sending ? &bytes[done] : piece.data(), static_cast<int>(length), MPI_BYTE,
                          root, comm));
      try {
        if (!sending) bytes.append(piece.data(), length);
      } catch (const std::bad_alloc&) {
        failure_ = out_of_memory_;
      }
    }
  }

  int first_failed() {
    int first = failure_ ? rank_in(comm_) : nobody;
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm_));
    return first;
  }

  void share_failure() {
    const int first = first_failed();
    if (first == nobody) return;
    int status = failure_ ? failure_->status() : SEMTUNE_SUCCESS;
    std::string message = failure_ && first == rank_in(comm_) ? failure_->what() : "";
    check_mpi(MPI_Bcast(&status, 1, MPI_INT, first, comm_));
    broadcast(message, first, comm_);
    throw Error(static_cast<semtune_status>(status),
                "rank " + std::to_string(first) + ": " + message);
  }

  MPI_Comm comm_;
  MPI_Comm kind_ = MPI_COMM_NULL;  // the ranks with this one's kind of device
  semtune_plan* plan_ = nullptr;
  std::optional<Error> failure_;
  Error out_of_memory_{SEMTUNE_NO_MEMORY, "the host is out of memory"};
};

bool mpi_is_running() {
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  return started != 0 && finished == 0;
}

}  // namespace

semtune_status semtune_mpi_tune_or_load(MPI_Comm comm, int lx, const semtune_options* options,
                                        semtune_plan** plan) try {
  if (const std::string mismatch = semtune::mpi::mismatch(); !mismatch.empty())
    throw Error(SEMTUNE_RUNTIME_ERROR, mismatch);
  if (!mpi_is_running()) throw Error(SEMTUNE_BAD_ARGUMENT, "MPI is not initialised");
  if (comm == MPI_COMM_NULL) throw Error(SEMTUNE_BAD_ARGUMENT, "comm is MPI_COMM_NULL");
  int between_groups = 0;
  check_mpi(MPI_Comm_test_inter(comm, &between_groups));
  if (between_groups != 0) throw Error(SEMTUNE_BAD_ARGUMENT, "comm is an intercommunicator");
  Collective(comm).run(lx, options, plan);
  return SEMTUNE_SUCCESS;
} catch (const Error& error) {
  semtune_set_last_error(error.what());
  return error.status();
} catch (const std::exception& error) {
  semtune_set_last_error(error.what());
  return SEMTUNE_INTERNAL_ERROR;
}

semtune_status semtune_mpi_tune_or_load_f(MPI_Fint comm, int lx, const semtune_options* options,
                                          semtune_plan** plan) {
  const bool can_convert = semtune::mpi::mismatch().empty() && mpi_is_running();
  return semtune_mpi_tune_or_load(can_convert ? MPI_Comm_f2c(comm) : MPI_COMM_NULL, lx, options,
                                  plan);
}
