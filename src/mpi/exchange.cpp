#include "exchange.hpp"

#include <algorithm>
#include <tuple>

using namespace semtune;
using namespace semtune::mpi;

namespace {

std::byte* byte_of(void* memory, std::size_t offset) {
  return static_cast<std::byte*>(memory) + offset;
}

}  // namespace

semtune_mpi_exchange::semtune_mpi_exchange(int rank, ListsByRank shared) {
  std::erase_if(shared, [](const auto& entry) { return entry.second.empty(); });
  List all;
  for (const auto& [other, nodes] : shared) all.insert(all.end(), nodes.begin(), nodes.end());
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  shared[rank] = std::move(all);
  for (const auto& [other, nodes] : shared) {
    (other == rank ? own_ : others_.emplace_back()) = {
        .rank = other, .start = nodes_.size(), .length = nodes.size()};
    nodes_.insert(nodes_.end(), nodes.begin(), nodes.end());
  }
}

// To wait for a transfer could hang a rank that is on its way to report an error. So one that is
// under way is left to MPI, with its memory.
semtune_mpi_exchange::~semtune_mpi_exchange() {
  if (comm_ == MPI_COMM_NULL || !is_running()) return;
  for (Transfer& transfer : transfers_) {
    if (transfer.buffer == nullptr) continue;
    for (MPI_Request& request : transfer.requests) {
      if (request != MPI_REQUEST_NULL) MPI_Request_free(&request);
    }
    std::ignore = new (std::nothrow) Transfer(std::move(transfer));
  }
  MPI_Comm_free(&comm_);
}

void semtune_mpi_exchange::connect(MPI_Comm comm) {
  check_mpi(MPI_Comm_dup(comm, &comm_));
  check_mpi(MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN));
}

void semtune_mpi_exchange::write_ranks(int* ranks) const {
  std::fill_n(ranks + own_.start, own_.length, own_.rank);
  for (const Stretch& other : others_) std::fill_n(ranks + other.start, other.length, other.rank);
}

semtune_mpi_exchange::Transfer& semtune_mpi_exchange::free_transfer(const std::string& backend,
                                                                    std::size_t value_bytes) {
  const bool through_host = !gpu_aware_;
  for (Transfer& transfer : transfers_) {
    if (transfer.buffer == nullptr && transfer.backend == backend &&
        transfer.value_bytes == value_bytes && transfer.through_host == through_host)
      return transfer;
  }
  const Device device(Options().set("backend", backend));
  const std::size_t bytes = nodes_.size() * value_bytes;
  const Place place = through_host ? Place::host : Place::device;
  return transfers_.emplace_back(
      Transfer{.backend = backend,
               .device = device,
               .value_bytes = value_bytes,
               .through_host = through_host,
               .sent = device.allocate(bytes, place),
               .received = device.allocate(bytes, place),
               .requests = std::vector<MPI_Request>(2 * others_.size(), MPI_REQUEST_NULL)});
}

void semtune_mpi_exchange::start(const semtune_plan* pack, void* buffer, std::size_t bytes,
                                 void* stream) {
  const bool is_single = std::string_view(semtune_plan_precision(pack)) == "f32";
  const std::size_t value_bytes = is_single ? sizeof(float) : sizeof(double);
  if (bytes < nodes_.size() * value_bytes) {
    throw Error(SEMTUNE_BAD_ARGUMENT, "the buffer has " + std::to_string(bytes) +
                                          " bytes, but the exchange needs " +
                                          std::to_string(nodes_.size() * value_bytes));
  }
  if (nodes_.empty()) return;
  if (!is_running()) throw Error(SEMTUNE_BAD_ARGUMENT, "MPI is not initialised");
  if (std::ranges::count(transfers_, required(buffer, "buffer"), &Transfer::buffer) > 0)
    throw Error(SEMTUNE_BAD_ARGUMENT, "that buffer is under way already: finish it first");
  Transfer& transfer = free_transfer(semtune_plan_backend(pack), value_bytes);
  transfer.device.copy(transfer.sent.get(), buffer, nodes_.size() * value_bytes,
                       transfer.through_host ? Direction::to_host : Direction::within_device,
                       stream);
  transfer.device.synchronize(stream);
  transfer.buffer = buffer;
  transfer.stream = stream;
  void* const received = transfer.received.get();
  MPI_Datatype type = is_single ? MPI_FLOAT : MPI_DOUBLE;
  MPI_Request* request = transfer.requests.data();
  for (const auto& [rank, first, length] : others_) {
    const auto count = static_cast<int>(length);
    check_mpi(
        MPI_Irecv(byte_of(received, first * value_bytes), count, type, rank, 0, comm_, request++));
    check_mpi(MPI_Isend(byte_of(transfer.sent.get(), first * value_bytes), count, type, rank, 0,
                        comm_, request++));
  }
}

void semtune_mpi_exchange::finish(void* buffer) {
  if (nodes_.empty()) return;
  const auto transfer =
      std::ranges::find(transfers_, required(buffer, "buffer"), &Transfer::buffer);
  if (transfer == transfers_.end())
    throw Error(SEMTUNE_BAD_ARGUMENT, "that buffer is not under way: start it first");
  if (!is_running()) throw Error(SEMTUNE_BAD_ARGUMENT, "MPI is not initialised");
  transfer->buffer = nullptr;
  check_mpi(MPI_Waitall(static_cast<int>(transfer->requests.size()), transfer->requests.data(),
                        MPI_STATUSES_IGNORE));
  const std::size_t size = transfer->value_bytes;
  for (const auto& [first, end] :
       {std::pair(std::size_t{0}, own_.start), {own_.start + own_.length, nodes_.size()}}) {
    transfer->device.copy(byte_of(buffer, first * size),
                          byte_of(transfer->received.get(), first * size), (end - first) * size,
                          transfer->through_host ? Direction::to_device : Direction::within_device,
                          transfer->stream);
  }
  transfer->device.synchronize(transfer->stream);
}

void semtune_mpi_exchange_destroy(semtune_mpi_exchange* exchange) { delete exchange; }

int64_t semtune_mpi_exchange_size(const semtune_mpi_exchange* exchange) {
  return exchange != nullptr ? std::ssize(exchange->nodes()) : 0;
}

semtune_status semtune_mpi_exchange_get_shared(const semtune_mpi_exchange* exchange, int64_t* nodes,
                                               int* ranks) {
  return guarded([&] {
    required(exchange, "exchange");
    if (nodes != nullptr) std::ranges::copy(exchange->nodes(), nodes);
    if (ranks != nullptr) exchange->write_ranks(ranks);
  });
}

semtune_status semtune_mpi_exchange_set_gpu_aware(semtune_mpi_exchange* exchange, int on) {
  return guarded([&] { required(exchange, "exchange")->set_gpu_aware(on != 0); });
}

semtune_status semtune_mpi_exchange_start(semtune_mpi_exchange* exchange, const semtune_plan* pack,
                                          void* buffer, size_t bytes, void* stream) {
  return guarded([&] {
    required(exchange, "exchange")->start(required(pack, "pack"), buffer, bytes, stream);
  });
}

semtune_status semtune_mpi_exchange_finish(semtune_mpi_exchange* exchange, void* buffer) {
  return guarded([&] { required(exchange, "exchange")->finish(buffer); });
}
