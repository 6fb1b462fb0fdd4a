// What each element family keeps in shared memory. Its kernel takes its arrays' lengths from here,
// and its schedule their sum. A layout's first members are given, and the others follow from them.
// Each has a constructor, since NVRTC cannot work those out in an aggregate.
#pragma once

#include "with_host/array_spec.h"
#include "with_host/row_layout.h"

namespace kernel {

// The values that one point of a coefficient takes in a stage, or 0 if it is not staged. Those of
// interleaved points are an odd number apart, so that they start in different banks.
template <class Spec>
constexpr int room_in_stage(const Spec& array, int real_bytes) {
  if (array.role != Role::read || array.domain != Domain::point || is_field(array) ||
      array.type != (real_bytes == 8 ? ValueType::f64 : ValueType::f32))
    return 0;
  return components_of(array) | (array.layout == Layout::interleaved ? 1 : 0);
}

// Sums up an element operator, as the families see it. A slot is the storage for one field's
// gradient, which is then used again for the fluxes of the output of that number.
struct ElementShape {
  int nodes_1d, points_1d, dim, real_bytes;
  bool two_sizes;
  int plane_points = points_1d * points_1d;
  int element_points = points_with(points_1d, dim);
  RowLayout plane{nodes_1d, points_1d, real_bytes};
  int longest_side = points_1d;
  // Each component counts as a field, or an output, of its own.
  int fields = 0;
  int point_outputs = 0;  // which have terms
  int reductions = 0;
  bool uses_gradients = false;
  bool restricts = false;  // outputs are brought back from the points to the nodes
  bool restricts_direct_terms = false;
  int flux_slots = 0;    // if any output has fluxes, each gets a slot
  int direct_slots = 0;  // the same, if any must keep a direct term until its fluxes are summed
  int slots = 1;
  int staged_values = 0;

  template <class Specs>
  constexpr ElementShape(int nodes, int points, int dimensions, int bytes, bool interpolates,
                         const Specs& arrays)
      : nodes_1d(nodes),
        points_1d(points),
        dim(dimensions),
        real_bytes(bytes),
        two_sizes(interpolates) {
    bool any_flux = false;
    bool any_has_both = false;
    for (const auto& array : arrays) {
      longest_side = greater(longest_side, array.nodes_1d);
      fields += is_field(array) ? components_of(array) : 0;
      uses_gradients = uses_gradients || array.terms == Terms::value_and_gradient;
      reductions += array.role == Role::reduced ? 1 : 0;
      staged_values += room_in_stage(array, bytes);
      if (!has_terms(array)) continue;
      point_outputs += components_of(array);
      const bool is_restricted = array.matrix >= 0;
      const bool has_direct =
          has_direct_term(array.terms) || (takes_element_sums(array) && !is_restricted);
      restricts = restricts || is_restricted;
      restricts_direct_terms = restricts_direct_terms || (is_restricted && has_direct);
      any_flux = any_flux || has_flux_terms(array.terms);
      any_has_both = any_has_both || (has_flux_terms(array.terms) && has_direct);
    }
    flux_slots = any_flux ? point_outputs : 0;
    direct_slots = any_has_both ? point_outputs : 0;
    slots = at_least_one(greater(fields, flux_slots));
  }

  // It is even, so that what follows it stays aligned for pairs.
  [[nodiscard]] constexpr int64 stage_for(int threads) const {
    return (int64{threads} * staged_values + 1) / 2 * 2;
  }
};

// After D come the fields' cubes, then three for each output's fluxes, then the direct terms'.
struct OneDLayout {
  ElementShape shape;
  int first_direct = shape.fields + 3 * shape.flux_slots;
  int cubes = at_least_one(first_direct + shape.direct_slots);
  int64 values = shape.plane_points + cubes * shape.element_points;
  constexpr explicit OneDLayout(const ElementShape& of) : shape(of) {}
};

// After D come the fields of every element that a block touches.
struct FlatLayout {
  ElementShape shape;
  int threads;
  int latest_start = shape.element_points - common_divisor(threads, shape.element_points);
  int staged_points =
      shape.fields > 0
          ? covering(latest_start + threads, shape.element_points) * shape.element_points
          : 1;
  int64 values = shape.plane_points + shape.slots * staged_points;
  constexpr FlatLayout(const ElementShape& of, int chunk) : shape(of), threads(chunk) {}
};

// With two sizes, fields and results pass through a slab of about 1,024 values per element. Then
// come D, and the planes of the fields, of the r-fluxes and of the s-fluxes.
struct KstepLayout {
  ElementShape shape;
  int elements, pad;
  int row = shape.points_1d + pad;
  int slab_planes = lesser(shape.nodes_1d, at_least_one(1024 / shape.plane.padded_plane));
  int slab = shape.two_sizes ? elements * slab_planes * shape.plane.padded_plane : 0;
  int planes = at_least_one(shape.fields + 2 * shape.flux_slots);
  int64 values = slab + int64{1 + planes * elements} * shape.points_1d * row;
  constexpr KstepLayout(const ElementShape& of, int eb, int padding)
      : shape(of), elements(eb), pad(padding) {}
};

// With one cube, there is room for rows of an odd length, which start in different banks.
struct MatrixLayout {
  ElementShape shape;
  bool one_cube;
  int row_gap = one_cube && shape.points_1d % 2 == 0 ? 1 : 0;
  int cube = shape.element_points + shape.plane_points * row_gap;
  int64 values = int64{one_cube ? 1 : 3 * shape.slots} * cube;
  constexpr MatrixLayout(const ElementShape& of, int cubes) : shape(of), one_cube(cubes == 1) {}
};

struct PencilLayout {
  ElementShape shape;
  int elements, cubes_knob;
  bool is_staged;
  // So many slots have an r-cube and an s-cube. With none, one cube serves both directions in turn.
  int resident_slots = cubes_knob == 0 ? shape.slots : lesser(cubes_knob / 2, shape.slots);
  bool differentiates = shape.uses_gradients || shape.flux_slots > 0;
  // With two sizes, the r-cubes also serve as the buffers between the nodes and the points.
  int r_cubes = shape.two_sizes ? greater(shape.slots, shape.restricts ? shape.point_outputs : 0)
                                : at_least_one(resident_slots);
  int r_stride = (differentiates ? shape.plane.length : shape.nodes_1d) * shape.plane.padded_plane;
  // Neighbouring threads take `s_run` s-lines of one plane, and then as many of the next. Planes
  // that are that long modulo the bank count put those lines in different banks. Runs of 4 need the
  // least gap.
  int banks = shape.plane.banks;
  int s_run = banks == 16 && shape.points_1d % 8 == 4 ? 4 : shape.points_1d;
  int s_plane = shape.plane_points + (banks - (shape.plane_points - s_run) % banks) % banks;
  int s_cubes = differentiates ? at_least_one(resident_slots) : 1;
  int s_cube = differentiates && resident_slots > 0 ? elements* shape.points_1d* s_plane : 1;
  int64 values = (is_staged ? shape.stage_for(elements * shape.plane_points) : 0) +
                 int64{r_cubes} * elements * r_stride + int64{s_cubes} * s_cube;
  constexpr PencilLayout(const ElementShape& of, int eb, int cubes, bool stages)
      : shape(of), elements(eb), cubes_knob(cubes), is_staged(stages) {}
};

// Three buffers hold planes for the nodes along k. Then come the speeds that are stashed.
struct ConvectLayout {
  ElementShape shape;
  int elements, stashed;
  int buffer_stride = shape.nodes_1d * shape.plane.padded_plane;
  int stash = at_least_one(stashed * elements * shape.element_points);
  int64 values = int64{3} * elements * buffer_stride + stash;
  constexpr ConvectLayout(const ElementShape& of, int eb, int speeds)
      : shape(of), elements(eb), stashed(speeds) {}
};

// A reduction's workspace has copies of a long number, so that few blocks wait for the same word.
constexpr int accumulator_words = 68;
constexpr int accumulator_copies = 16;
// After a family's own values, each reduction has this many doubles.
constexpr int partials_per_reduction(int threads) { return greater(threads, accumulator_words); }

}  // namespace kernel
