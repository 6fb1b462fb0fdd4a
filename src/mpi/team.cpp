#include "team.hpp"

#include <algorithm>
#include <array>

#include "other_mpi.hpp"

namespace semtune::mpi {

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

bool is_running() {
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  return started != 0 && finished == 0;
}

void require_usable(MPI_Comm comm) {
  if (const std::string fault = mismatch(); !fault.empty())
    throw Error(SEMTUNE_RUNTIME_ERROR, fault);
  if (!is_running()) throw Error(SEMTUNE_BAD_ARGUMENT, "MPI is not initialised");
  if (comm == MPI_COMM_NULL) throw Error(SEMTUNE_BAD_ARGUMENT, "comm is MPI_COMM_NULL");
  int between_groups = 0;
  check_mpi(MPI_Comm_test_inter(comm, &between_groups));
  if (between_groups != 0) throw Error(SEMTUNE_BAD_ARGUMENT, "comm is an intercommunicator");
}

MPI_Comm from_fortran(MPI_Fint comm) {
  return mismatch().empty() && is_running() ? MPI_Comm_f2c(comm) : MPI_COMM_NULL;
}

// The bytes go in pieces, so that a rank which runs out of memory still takes part to the end.
void Team::broadcast(std::string& bytes, int root, MPI_Comm comm) {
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

int Team::first_failed() {
  int first = failure_ ? rank_in(comm_) : nobody;
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm_));
  return first;
}

void Team::share_failure() {
  const int first = first_failed();
  if (first == nobody) return;
  int status = failure_ ? failure_->status() : SEMTUNE_SUCCESS;
  std::string message = failure_ && first == rank_in(comm_) ? failure_->what() : "";
  check_mpi(MPI_Bcast(&status, 1, MPI_INT, first, comm_));
  broadcast(message, first, comm_);
  throw Error(static_cast<semtune_status>(status),
              "rank " + std::to_string(first) + ": " + message);
}

ListsByRank Team::deliver(const ListsByRank& lists) {
  int ranks = 0;
  check_mpi(MPI_Comm_size(comm_, &ranks));
  const auto require_countable = [](std::int64_t length) {
    if (length > INT_MAX)
      throw Error(SEMTUNE_BAD_ARGUMENT, "one rank would exchange more ids than MPI can count");
  };
  std::vector<int> sent_counts;
  std::vector<int> sent_starts;
  std::vector<int> counts;
  std::vector<int> starts;
  List sent;
  List received;
  attempt([&] {
    for (auto* table : {&sent_counts, &sent_starts, &counts, &starts}) table->resize(ranks);
    for (const auto& [rank, list] : lists) {
      require_countable(std::ssize(sent) + std::ssize(list));
      sent_starts[rank] = static_cast<int>(sent.size());
      sent_counts[rank] = static_cast<int>(list.size());
      sent.insert(sent.end(), list.begin(), list.end());
    }
  });
  share_failure();
  check_mpi(MPI_Alltoall(sent_counts.data(), 1, MPI_INT, counts.data(), 1, MPI_INT, comm_));
  attempt([&] {
    std::int64_t length = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      starts[rank] = static_cast<int>(length);
      require_countable(length += counts[rank]);
    }
    received.resize(length);
  });
  share_failure();
  check_mpi(MPI_Alltoallv(sent.data(), sent_counts.data(), sent_starts.data(), MPI_INT64_T,
                          received.data(), counts.data(), starts.data(), MPI_INT64_T, comm_));
  ListsByRank came;
  attempt([&] {
    for (int rank = 0; rank < ranks; ++rank) {
      const auto first = received.begin() + starts[rank];
      if (counts[rank] > 0) came[rank].assign(first, first + counts[rank]);
    }
  });
  return came;
}

}  // namespace semtune::mpi
