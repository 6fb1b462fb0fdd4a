// What the collective calls share. The MPI library is built on the public interface alone.
#pragma once

#include <climits>
#include <map>
#include <optional>
#include <semtune/semtune_mpi.hpp>

namespace semtune::mpi {

using detail::check;

void check_mpi(int code);
bool is_running();
int rank_in(MPI_Comm comm);

// Throws unless MPI runs, is the one that this was built with, and has that communicator.
void require_usable(MPI_Comm comm);

// It is MPI_COMM_NULL where require_usable would refuse any communicator.
MPI_Comm from_fortran(MPI_Fint comm);

template <class T>
T* required(T* pointer, const std::string& name) {
  if (pointer == nullptr) throw Error(SEMTUNE_BAD_ARGUMENT, name + " is null");
  return pointer;
}

// Turns what the work throws into a status and a message.
template <class Work>
semtune_status guarded(const Work& work) try {
  work();
  return SEMTUNE_SUCCESS;
} catch (const Error& error) {
  semtune_set_last_error(error.what());
  return error.status();
} catch (const std::bad_alloc&) {
  semtune_set_last_error("the host is out of memory");
  return SEMTUNE_NO_MEMORY;
} catch (const std::exception& error) {
  semtune_set_last_error(error.what());
  return SEMTUNE_INTERNAL_ERROR;
}

using List = std::vector<std::int64_t>;
using ListsByRank = std::map<int, List>;

// Carries the ranks through the steps of one call. Every rank makes the same collective calls,
// whatever has failed: a failure is kept until all learn of it.
class Team {
 public:
  static constexpr int nobody = INT_MAX;

  explicit Team(MPI_Comm comm) : comm_(comm) {}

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

  // The rest is collective.
  int first_failed();
  // Throws on every rank, if any has failed.
  void share_failure();
  void broadcast(std::string& bytes, int root, MPI_Comm comm);
  // Sends each list to its rank, and returns those that came. It shares any failure first.
  ListsByRank deliver(const ListsByRank& lists);

 private:
  MPI_Comm comm_;
  std::optional<Error> failure_;
  Error out_of_memory_{SEMTUNE_NO_MEMORY, "the host is out of memory"};
};

}  // namespace semtune::mpi
