#pragma once

#include <list>

#include "team.hpp"

// The buffer has a stretch for each rank that shares nodes with this one, and one for this rank, in
// ascending order of the ranks. Each other rank's stretch is sent to it, and replaced by its
// answer.
struct semtune_mpi_exchange {
 public:
  // Takes the nodes that each other rank shares, in an order that the two agree on.
  semtune_mpi_exchange(int rank, semtune::mpi::ListsByRank shared);
  semtune_mpi_exchange(const semtune_mpi_exchange&) = delete;
  semtune_mpi_exchange& operator=(const semtune_mpi_exchange&) = delete;
  ~semtune_mpi_exchange();

  // Collective. Its messages get a communicator of their own, so that they meet none of the
  // caller's.
  void connect(MPI_Comm comm);

  [[nodiscard]] const semtune::mpi::List& nodes() const { return nodes_; }
  void write_ranks(int* ranks) const;
  void set_gpu_aware(bool on) { gpu_aware_ = on; }

  void start(const semtune_plan* pack, void* buffer, std::size_t bytes, void* stream);
  void finish(void* buffer);

 private:
  // Holds the place of one rank's values in the buffer.
  struct Stretch {
    int rank;
    std::size_t start, length;
  };

  // Holds the memory of one buffer under way, which later ones use again. MPI never gets the
  // caller's buffer, which an exception may free at any time.
  struct Transfer {
    std::string backend;
    semtune::Device device;
    std::size_t value_bytes;
    bool through_host;
    std::shared_ptr<void> sent, received;
    void* buffer = nullptr;  // null unless it is under way
    void* stream = nullptr;
    std::vector<MPI_Request> requests;
  };

  Transfer& free_transfer(const std::string& backend, std::size_t value_bytes);

  semtune::mpi::List nodes_;
  std::vector<Stretch> others_;
  Stretch own_{};
  MPI_Comm comm_ = MPI_COMM_NULL;
  bool gpu_aware_ = false;
  std::list<Transfer> transfers_;
};
