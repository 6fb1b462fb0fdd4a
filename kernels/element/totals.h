// An element operator's reductions on a GPU. Each thread combines its own terms, a team of threads
// combines those in shared memory, and the team's result goes to the accumulator. A second launch,
// of one block, then writes the results. Where a team is an element's columns, every family and the
// CPU give the same bits.
#pragma once

#include "element/shape.h"
#include "pointwise/accumulator.h"

namespace kernel {

// Lays out a family's shared memory, and then that of the reductions.
template <class Layout>
struct WithPartials : Layout {
  double partial[at_least_one(reduction::count)][partials_per_reduction(threads)];
};

template <class Layout>
using WithTotals = typename Choice<reduction::count == 0, Layout, WithPartials<Layout>>::Type;

// Does the work of the second launch, if this is it. Returns whether the block has no more to do.
template <class Shared>
SEMTUNE_INLINE bool finish_totals([[maybe_unused]] const Arguments& arguments,
                                  [[maybe_unused]] Shared& shared) {
  if constexpr (has_workspace) {
    if (arguments.stage == 0) return arguments.count == 0;
    if (arguments.more_pieces != 0) return true;
    SEMTUNE_UNROLL
    for (int n = 0; n < reduction::count; ++n) {
      SEMTUNE_ROLLED
      for (int word = thread_index(); word < accumulator::words; word += threads)
        shared.partial[n][word] = accumulator::take_word(arguments.workspace(), n, word);
    }
    block_barrier();
    if (thread_index() != 0) return true;
    SEMTUNE_UNROLL
    for (int n = 0; n < reduction::count; ++n) {
      reduction::write_result(
          arguments, n, accumulator::total(n, [&](int word) { return shared.partial[n][word]; }));
    }
  }
  return has_workspace;
}

// Combines the terms of `Team` neighbouring threads: first in rows of `Row`, and then the rows. The
// three steps need barriers between them, for which a family may use those that it has anyway.
template <int Team, int Row>
class TeamTotals {
 public:
  SEMTUNE_INLINE void add(const reduction::PointTerms& terms) {
    own_.add(terms);
    SEMTUNE_UNROLL
    for (int n = 0; n < reduction::count; ++n) finish_here(own_.of[n]);
  }

  template <class Shared>
  SEMTUNE_INLINE void deposit(Shared& shared) const {
    for_each_reduction(shared, [&](int n, double* team) { team[member()] = own_.of[n]; });
  }

  template <class Shared>
  SEMTUNE_INLINE void combine_rows(Shared& shared) const {
    for_each_reduction(shared, [&](int n, double* team) {
      if (member() >= rows) return;
      double* const row = team + member() * Row;
      double total = row[0];
      SEMTUNE_UNROLL
      for (int q = 1; q < Row; ++q) {
        if (Team % Row == 0 || member() * Row + q < Team)
          total = reduction::Combine{n}(total, row[q]);
      }
      row[0] = total;
    });
  }

  // A spare team repeats another's work, so its terms must not count.
  template <class Shared>
  SEMTUNE_INLINE void publish(const Arguments& arguments, Shared& shared, bool is_spare) const {
    if (!has_workspace || member() != 0 || is_spare) return;
    for_each_reduction(shared, [&](int n, double* team) {
      double total = team[0];
      SEMTUNE_UNROLL
      for (int row = 1; row < rows; ++row) total = reduction::Combine{n}(total, team[row * Row]);
      accumulator::add(arguments.workspace(), n, block_index() + thread_index() / Team, total);
    });
  }

  // Takes all three steps. The whole block calls it.
  template <class Shared>
  SEMTUNE_INLINE void finish(const Arguments& arguments, Shared& shared, bool is_spare) const {
    if constexpr (reduction::count > 0) {
      deposit(shared);
      block_barrier();
      combine_rows(shared);
      block_barrier();
      publish(arguments, shared, is_spare);
    }
  }

 private:
  static constexpr int rows = (Team + Row - 1) / Row;

  static SEMTUNE_INLINE int member() { return thread_index() % Team; }

  // Calls body(n, team) with each reduction's number and the team's partial results.
  template <class Shared, class Body>
  static SEMTUNE_INLINE void for_each_reduction([[maybe_unused]] Shared& shared,
                                                [[maybe_unused]] const Body& body) {
    if constexpr (reduction::count > 0) {
      SEMTUNE_UNROLL
      for (int n = 0; n < reduction::count; ++n)
        body(n, &shared.partial[n][thread_index() - member()]);
    }
  }

  reduction::Partials own_;
};

using ColumnTotals = TeamTotals<plane_points, points_1d>;
using BlockTotals = TeamTotals<threads, 16>;

}  // namespace kernel
