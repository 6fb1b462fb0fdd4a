// The C++ wrapper of semtune_mpi.h.
#ifndef SEMTUNE_SEMTUNE_MPI_HPP
#define SEMTUNE_SEMTUNE_MPI_HPP

#include <semtune/semtune_mpi.h>

#include <semtune/semtune.hpp>

namespace semtune::mpi {

inline Plan tune_or_load(MPI_Comm comm, int lx, const Options& options = {}) {
  semtune_plan* plan = nullptr;
  detail::check(semtune_mpi_tune_or_load(comm, lx, options.get(), &plan));
  return Plan(plan);
}

// Carries the buffer of pack and unpack between the ranks of one numbering. Copies share it.
class Exchange {
 public:
  // Takes the handle over.
  explicit Exchange(semtune_mpi_exchange* handle) : handle_(handle, semtune_mpi_exchange_destroy) {}

  // The number of values in the buffer.
  [[nodiscard]] std::size_t size() const {
    return static_cast<std::size_t>(semtune_mpi_exchange_size(get()));
  }

  // These two have the node and the rank of each place of the buffer. The ranks ascend, and include
  // this one.
  [[nodiscard]] std::vector<std::int64_t> nodes() const {
    std::vector<std::int64_t> result(size());
    detail::check(semtune_mpi_exchange_get_shared(get(), result.data(), nullptr));
    return result;
  }
  [[nodiscard]] std::vector<int> ranks() const {
    std::vector<int> result(size());
    detail::check(semtune_mpi_exchange_get_shared(get(), nullptr, result.data()));
    return result;
  }

  void gpu_aware(bool on) const {
    detail::check(semtune_mpi_exchange_set_gpu_aware(get(), on ? 1 : 0));
  }

  template <class Real>
  void start(const Plan& pack, Array<Real>& buffer, void* stream = nullptr) const {
    if (std::is_same_v<Real, float> != (pack.precision() == Precision::f32))
      throw Error(SEMTUNE_BAD_ARGUMENT, "the buffer and the plan differ in their precision");
    detail::check(semtune_mpi_exchange_start(get(), pack.get(), buffer.data(),
                                             buffer.size() * sizeof(Real), stream));
  }
  template <class Real>
  void finish(Array<Real>& buffer) const {
    detail::check(semtune_mpi_exchange_finish(get(), buffer.data()));
  }

  [[nodiscard]] semtune_mpi_exchange* get() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<semtune_mpi_exchange> handle_;
};

// Holds one rank's part of a mesh.
struct Part {
  Numbering numbering;
  Exchange exchange;

  // Collective. Each element has 8 vertex ids, or 4 with dim 2.
  static Part from_vertices(MPI_Comm comm, int lx, const std::vector<std::int64_t>& vertices,
                            VertexOrder order, int dim = 3) {
    return create(comm, lx, dim, 2, vertices, detail::keyword(order), Zero::unstated);
  }

  // Collective. There is one id per point.
  static Part from_ids(MPI_Comm comm, int lx, const std::vector<std::int64_t>& ids,
                       Zero zero = Zero::unstated, int dim = 3) {
    return create(comm, lx, dim, lx, ids, "points", zero);
  }

 private:
  // Ids that are no whole elements go on as a count of -1, so that every rank learns of the fault.
  static Part create(MPI_Comm comm, int lx, int dim, int across,
                     const std::vector<std::int64_t>& ids, const char* order, Zero zero) {
    auto elements = static_cast<std::int64_t>(ids.size());
    for (int direction = 0; direction < dim && direction < 3 && across > 0; ++direction)
      elements = elements % across == 0 ? elements / across : -1;
    semtune_numbering* made = nullptr;
    semtune_mpi_exchange* between = nullptr;
    detail::check(semtune_mpi_numbering_create(comm, lx, dim, elements, ids.data(), order,
                                               static_cast<int>(zero), &made, &between));
    return {Numbering(made), Exchange(between)};
  }
};

}  // namespace semtune::mpi

#endif
