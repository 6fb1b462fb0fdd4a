#include "api/boundary.hpp"
#include "kinds/numbering/mesh.hpp"

using namespace semtune::core;

namespace {

template <class Integer>
semtune_status from_nodes(ElementSize size, int64_t elements, const Integer* node_of_point,
                          int64_t nodes, semtune_numbering** numbering) {
  return guarded([&] {
    required(numbering, "numbering");
    *numbering = new semtune_numbering{std::make_shared<const Numbering>(Numbering::from_nodes(
        size, elements, node_of_point, nodes == -1 ? std::nullopt : std::optional(nodes)))};
  });
}

}  // namespace

semtune_status semtune_numbering_create(int lx, int64_t elements, const int64_t* ids,
                                        semtune_numbering** numbering) {
  return semtune_numbering_create_with(lx, elements, ids, SEMTUNE_ZERO_UNSTATED, numbering);
}

semtune_status semtune_numbering_create_with(int lx, int64_t elements, const int64_t* ids, int zero,
                                             semtune_numbering** numbering) {
  return semtune_numbering_from_ids(lx, 3, elements, ids, zero, numbering);
}

semtune_status semtune_numbering_from_nodes(int lx, int dim, int64_t elements,
                                            const int64_t* node_of_point, int64_t nodes,
                                            semtune_numbering** numbering) {
  return from_nodes({lx, dim}, elements, node_of_point, nodes, numbering);
}

semtune_status semtune_numbering_from_nodes32(int lx, int dim, int64_t elements,
                                              const int32_t* node_of_point, int64_t nodes,
                                              semtune_numbering** numbering) {
  return from_nodes({lx, dim}, elements, node_of_point, nodes, numbering);
}

semtune_status semtune_numbering_from_ids(int lx, int dim, int64_t elements, const int64_t* ids,
                                          int zero, semtune_numbering** numbering) {
  return guarded([&] {
    required(numbering, "numbering");
    if (zero < SEMTUNE_ZERO_UNSTATED || zero > SEMTUNE_ZERO_IS_UNSHARED)
      fail(SEMTUNE_BAD_ARGUMENT, "zero is {}, which is no semtune_zero", zero);
    *numbering = new semtune_numbering{std::make_shared<const Numbering>(
        ElementSize{lx, dim}, elements, ids, static_cast<ZeroId>(zero))};
  });
}

void semtune_numbering_destroy(semtune_numbering* numbering) { delete numbering; }

int64_t semtune_numbering_nodes(const semtune_numbering* numbering) {
  return numbering != nullptr ? numbering->numbering->nodes() : 0;
}

semtune_status semtune_numbering_get_nodes(const semtune_numbering* numbering,
                                           int64_t* node_of_point) {
  return guarded([&] {
    const IndexTable& nodes = required(numbering, "numbering")->numbering->node_of_point();
    if (nodes.size() > 0) std::ranges::copy(nodes, required(node_of_point, "node_of_point"));
  });
}

semtune_status semtune_options_set_numbering(semtune_options* options,
                                             const semtune_numbering* numbering) {
  return guarded([&] {
    required(options, "options")->options.own.numbering =
        required(numbering, "numbering")->numbering;
  });
}

semtune_status semtune_options_set_shared_nodes(semtune_options* options, int64_t count,
                                                const int64_t* ids) {
  return guarded([&] {
    required(options, "options");
    if (count < 0 || count > max_numbered_points)
      fail(SEMTUNE_BAD_ARGUMENT, "the count is {}, but must be from 0 to {}", count,
           max_numbered_points);
    if (count > 0) required(ids, "ids");
    options->options.own.shared_nodes = SharedIds(ids, ids + count);
  });
}
