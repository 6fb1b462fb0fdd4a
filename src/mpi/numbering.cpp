// Makes the numbering of one rank's part of a mesh.
#include <algorithm>
#include <array>
#include <numeric>

#include "exchange.hpp"
#include "sharing.hpp"

using namespace semtune;
using namespace semtune::mpi;

namespace {

// The orders are spelled as the library spells keywords, in either case.
std::int64_t number_of_order(std::string order) {
  std::erase_if(order, [](unsigned char letter) { return std::isspace(letter) != 0; });
  std::ranges::transform(order, order.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  const std::array<std::string_view, 3> orders{"points", "tensor", "vtk"};
  const auto* const found = std::ranges::find(orders, order);
  if (found == orders.end())
    throw Error(SEMTUNE_BAD_ARGUMENT, "'" + order + "' is not one of tensor, vtk, points");
  return found - orders.begin();
}

// Carries the call through its steps.
class PartMaker : Team {
 public:
  PartMaker(MPI_Comm comm, OwnElements own, const std::int64_t* ids, int zero)
      : Team(comm), comm_(comm), own_(std::move(own)), ids_(ids), zero_(zero) {}

  void run(semtune_numbering** numbering, semtune_mpi_exchange** exchange) {
    attempt([&] {
      required(numbering, "numbering");
      required(exchange, "exchange");
      order_ = number_of_order(required(own_.order, "order"));
      if (own_.count < 0) {
        throw Error(SEMTUNE_BAD_ARGUMENT,
                    "the element count is negative, or the ids are no whole elements");
      }
    });
    share_failure();
    require_agreement();
    const Numbering alone = number_alone();
    Sharing sharing = has_points() ? share_by_ids(*this, comm_, own_, alone, zero_is_node())
                                   : share_by_vertices(*this, comm_, own_, alone);

    std::unique_ptr<semtune_mpi_exchange> between;
    std::unique_ptr<semtune_numbering, void (*)(semtune_numbering*)> part(
        nullptr, semtune_numbering_destroy);
    attempt([&] {
      between = std::make_unique<semtune_mpi_exchange>(rank_in(comm_), std::move(sharing.nodes));
      const std::optional<List>& faces = sharing.faces;
      semtune_numbering* made = nullptr;
      check(semtune_numbering_with_other_ranks(
          alone.get(), std::ssize(between->nodes()), between->nodes().data(),
          faces ? std::ssize(*faces) / 2 : -1, faces ? faces->data() : nullptr, &made));
      part.reset(made);
    });
    share_failure();
    between->connect(comm_);
    *numbering = part.release();
    *exchange = between.release();
  }

 private:
  [[nodiscard]] bool has_points() const { return order_ == 0; }

  void require_agreement() const {
    const std::array<std::int64_t, 4> own{own_.lx, own_.dim, order_, has_points() ? zero_ : 0};
    std::array<std::int64_t, 4> least{};
    std::array<std::int64_t, 4> most{};
    check_mpi(MPI_Allreduce(own.data(), least.data(), own.size(), MPI_INT64_T, MPI_MIN, comm_));
    check_mpi(MPI_Allreduce(own.data(), most.data(), own.size(), MPI_INT64_T, MPI_MAX, comm_));
    if (least != most)
      throw Error(SEMTUNE_BAD_ARGUMENT, "the ranks differ in lx, dim, order or zero");
  }

  Numbering number_alone() {
    std::int64_t end = 0;
    check_mpi(MPI_Scan(&own_.count, &end, 1, MPI_INT64_T, MPI_SUM, comm_));
    semtune_numbering* made = nullptr;
    attempt([&] {
      if (has_points()) {
        // An unstated zero is judged later, by the ids of all ranks.
        check(semtune_numbering_from_ids(
            own_.lx, own_.dim, own_.count, ids_,
            zero_ == SEMTUNE_ZERO_UNSTATED ? SEMTUNE_ZERO_IS_NODE : zero_, &made));
        return;
      }
      // The library refuses a count past its limit before it reads a label.
      own_.labels.resize(own_.count <= (std::int64_t{1} << 27U) ? own_.count : 0);
      std::iota(own_.labels.begin(), own_.labels.end(), end - own_.count);
      check(semtune_numbering_from_vertices(own_.lx, own_.dim, own_.count, ids_, own_.order,
                                            own_.labels.data(), &made));
    });
    Numbering alone(made);
    share_failure();
    std::size_t length = own_.count;
    for (int direction = 0; direction < own_.dim; ++direction) length *= has_points() ? own_.lx : 2;
    own_.ids = {ids_, length};
    return alone;
  }

  [[nodiscard]] bool zero_is_node() const {
    if (zero_ != SEMTUNE_ZERO_UNSTATED) return zero_ == SEMTUNE_ZERO_IS_NODE;
    std::int64_t zeros = std::ranges::count(own_.ids, 0);
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, &zeros, 1, MPI_INT64_T, MPI_SUM, comm_));
    if (zeros <= 1) return true;
    throw Error(SEMTUNE_BAD_ARGUMENT,
                std::to_string(zeros) +
                    " points of the ranks have the id 0: say whether it is a node or unshared, in "
                    "the argument `zero`");
  }

  MPI_Comm comm_;
  OwnElements own_;
  const std::int64_t* ids_;
  int zero_;
  std::int64_t order_ = 0;
};

}  // namespace

semtune_status semtune_mpi_numbering_create(MPI_Comm comm, int lx, int dim, int64_t elements,
                                            const int64_t* ids, const char* order, int zero,
                                            semtune_numbering** numbering,
                                            semtune_mpi_exchange** exchange) {
  return guarded([&] {
    require_usable(comm);
    PartMaker(comm, {.lx = lx, .dim = dim, .count = elements, .order = order}, ids, zero)
        .run(numbering, exchange);
  });
}

semtune_status semtune_mpi_numbering_create_f(MPI_Fint comm, int lx, int dim, int64_t elements,
                                              const int64_t* ids, const char* order, int zero,
                                              semtune_numbering** numbering,
                                              semtune_mpi_exchange** exchange) {
  return semtune_mpi_numbering_create(from_fortran(comm), lx, dim, elements, ids, order, zero,
                                      numbering, exchange);
}
