#include "api/boundary.hpp"
#include "kinds/numbering/faces.hpp"
#include "kinds/numbering/mesh.hpp"

using namespace semtune::core;

namespace {

template <class Make>
semtune_status make_numbering(semtune_numbering** numbering, const char* name, const Make& make) {
  return guarded([&] {
    required(numbering, name);
    *numbering = new semtune_numbering{std::make_shared<const Numbering>(make())};
  });
}

const Numbering& numbering_in(const semtune_numbering* handle) {
  return *required(handle, "numbering")->numbering;
}

std::span<const int64_t> list_of_nodes(int64_t count, const int64_t* values, const char* name) {
  if (count < 0 || count > max_numbered_points)
    fail(SEMTUNE_BAD_ARGUMENT, "the count is {}, but must be from 0 to {}", count,
         max_numbered_points);
  if (count > 0) required(values, name);
  return {values, static_cast<std::size_t>(count)};
}

template <class Integer>
semtune_status from_nodes(ElementSize size, int64_t elements, const Integer* node_of_point,
                          int64_t nodes, semtune_numbering** numbering) {
  return make_numbering(numbering, "numbering", [&] {
    return Numbering::from_nodes(size, elements, node_of_point,
                                 nodes == -1 ? std::nullopt : std::optional(nodes));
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
  return make_numbering(numbering, "numbering", [&] {
    if (zero < SEMTUNE_ZERO_UNSTATED || zero > SEMTUNE_ZERO_IS_UNSHARED)
      fail(SEMTUNE_BAD_ARGUMENT, "zero is {}, which is no semtune_zero", zero);
    return Numbering({lx, dim}, elements, ids, static_cast<ZeroId>(zero));
  });
}

semtune_status semtune_numbering_from_vertices(int lx, int dim, int64_t elements,
                                               const int64_t* vertices, const char* order,
                                               const int64_t* labels,
                                               semtune_numbering** numbering) {
  return make_numbering(numbering, "numbering", [&] {
    return Numbering::from_vertices({lx, dim}, elements, vertices,
                                    parse_keyword<VertexOrder>(required(order, "order")), labels);
  });
}

semtune_status semtune_numbering_of_faces(const semtune_numbering* numbering, int64_t count,
                                          const int64_t* faces, semtune_numbering** of_faces) {
  return make_numbering(of_faces, "of_faces", [&] {
    const Numbering& mesh = numbering_in(numbering);
    return numbering_of_faces(mesh, faces_from(mesh, count, faces));
  });
}

semtune_status semtune_numbering_with_other_ranks(const semtune_numbering* numbering, int64_t count,
                                                  const int64_t* nodes, int64_t face_count,
                                                  const int64_t* faces, semtune_numbering** part) {
  return make_numbering(part, "part", [&] {
    const Numbering& mesh = numbering_in(numbering);
    return mesh.with_other_ranks(
        list_of_nodes(count, nodes, "nodes"),
        face_count == -1 ? std::nullopt : std::optional(faces_from(mesh, face_count, faces)));
  });
}

semtune_status semtune_numbering_boundary_faces(const semtune_numbering* numbering, int64_t* faces,
                                                int64_t room, int64_t* count) {
  return guarded([&] {
    required(count, "count");
    const std::vector<Face> found = boundary_faces(numbering_in(numbering));
    *count = std::ssize(found);
    if (faces == nullptr) return;
    if (room < *count) {
      fail(SEMTUNE_BAD_ARGUMENT, "faces has room for {} pairs, but the boundary has {}", room,
           *count);
    }
    for (const Face& face : found) {
      *faces++ = face.element;
      *faces++ = face.face;
    }
  });
}

semtune_status semtune_numbering_get_size(const semtune_numbering* numbering, int* lx, int* dim,
                                          int64_t* elements) {
  return guarded([&] {
    const Numbering& mesh = numbering_in(numbering);
    if (lx != nullptr) *lx = mesh.lx();
    if (dim != nullptr) *dim = mesh.element_size().dim;
    if (elements != nullptr) *elements = mesh.elements();
  });
}

void semtune_numbering_destroy(semtune_numbering* numbering) { delete numbering; }

int64_t semtune_numbering_nodes(const semtune_numbering* numbering) {
  return numbering != nullptr ? numbering->numbering->nodes() : 0;
}

semtune_status semtune_numbering_get_nodes(const semtune_numbering* numbering,
                                           int64_t* node_of_point) {
  return guarded([&] {
    const IndexTable& nodes = numbering_in(numbering).node_of_point();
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
    const std::span given = list_of_nodes(count, ids, "ids");
    options->options.own.shared_nodes = SharedIds(given.begin(), given.end());
  });
}
