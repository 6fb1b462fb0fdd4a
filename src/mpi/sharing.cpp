#include "sharing.hpp"

#include <algorithm>
#include <unordered_map>

namespace semtune::mpi {
namespace {

// Ids of any pattern are spread evenly, by the high bits of a product with the golden ratio.
int home_of(std::int64_t id, std::uint64_t ranks) {
  return static_cast<int>((static_cast<std::uint64_t>(id) * 0x9e3779b97f4a7c15U >> 32U) * ranks >>
                          32U);
}

// Answers each rank's ids with pairs of an id and another rank that has it.
ListsByRank other_holders(const ListsByRank& ids_by_rank) {
  std::vector<std::pair<std::int64_t, int>> holders;
  for (const auto& [rank, ids] : ids_by_rank) {
    for (const std::int64_t id : ids) holders.emplace_back(id, rank);
  }
  std::ranges::sort(holders);
  ListsByRank answers;
  for (auto first = holders.begin(), last = first; first != holders.end(); first = last) {
    while (last != holders.end() && last->first == first->first) ++last;
    for (const auto& [id, rank] : std::span(first, last)) {
      for (const auto& other : std::span(first, last)) {
        if (other.second != rank) answers[rank].insert(answers[rank].end(), {id, other.second});
      }
    }
  }
  return answers;
}

// Each id goes to one rank, which tells those that have it of each other. Returns, for each other
// rank, the ids that it shares with this one, in ascending order.
ListsByRank find_shared(Team& team, MPI_Comm comm, List ids) {
  int ranks = 0;
  check_mpi(MPI_Comm_size(comm, &ranks));
  ListsByRank lists;
  team.attempt([&] {
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    for (const std::int64_t id : ids) lists[home_of(id, ranks)].push_back(id);
  });
  lists = team.deliver(lists);
  team.attempt([&] { lists = other_holders(lists); });
  lists = team.deliver(lists);
  team.attempt([&] {
    for (const auto& [home, pairs] : std::exchange(lists, {})) {
      for (std::size_t n = 0; n < pairs.size(); n += 2)
        lists[static_cast<int>(pairs[n + 1])].push_back(pairs[n]);
    }
    for (auto& [rank, list] : lists) std::ranges::sort(list);
  });
  return lists;
}

std::size_t points_with(int across, int dim) {
  std::size_t points = 1;
  for (int direction = 0; direction < dim; ++direction) points *= across;
  return points;
}

// Holds the elements on both sides of this rank's borders. A node that two ranks share lies in
// elements that share a vertex, so a numbering of these few shows them all.
class Border {
 public:
  Border(const OwnElements& own, const ListsByRank& shared_vertices)
      : own_(own), corners_(points_with(2, own.dim)), points_(points_with(own.lx, own.dim)) {
    std::unordered_multimap<std::int64_t, int> ranks_at;
    for (const auto& [rank, ids] : shared_vertices) {
      for (const std::int64_t id : ids) ranks_at.emplace(id, rank);
    }
    for (std::int64_t element = 0; element < own.count && !ranks_at.empty(); ++element) {
      for (const std::int64_t id : vertices_of(element)) {
        for (auto [at, end] = ranks_at.equal_range(id); at != end; ++at) {
          if (elements_.empty() || elements_.back() != element) {
            elements_.push_back(element);
            append(own.labels[element], vertices_of(element));
          }
          List& beside = beside_[at->second];
          const std::int64_t place = std::ssize(elements_) - 1;
          if (beside.empty() || beside.back() != place) beside.push_back(place);
        }
      }
    }
  }

  // Each rank gets the label and the vertices of each element that touches its own.
  [[nodiscard]] ListsByRank to_send() const {
    ListsByRank lists;
    for (const auto& [rank, places] : beside_) {
      for (const std::int64_t place : places) {
        const auto vertices = vertices_of(elements_[place]);
        lists[rank].push_back(labels_[place]);
        lists[rank].insert(lists[rank].end(), vertices.begin(), vertices.end());
      }
    }
    return lists;
  }

  Sharing join(const ListsByRank& received, int own_rank, const Numbering& alone) {
    ListsByRank theirs;
    for (const auto& [rank, list] : received) {
      for (std::size_t n = 0; n < list.size(); n += corners_ + 1) {
        theirs[rank].push_back(std::ssize(labels_));
        append(list[n], std::span(list).subspan(n + 1, corners_));
      }
    }
    const Numbering both_sides = numbering_of_first(labels_.size(), own_.lx);
    const List node_of = both_sides.node_of_point();
    const List own_node_of = alone.node_of_point();
    List own_node(both_sides.nodes());
    for (std::size_t q = 0; q < elements_.size() * points_; ++q)
      own_node[node_of[q]] = own_node_of[elements_[q / points_] * points_ + q % points_];

    // Two ranks list their nodes as they come in the elements of the lower one.
    Sharing sharing{.faces = joined_faces(both_sides)};
    std::vector<int> wanted_for(both_sides.nodes(), -1);
    for (const auto& [rank, places] : theirs) {
      const bool is_lower = rank < own_rank;
      for (const std::int64_t place : is_lower ? beside_[rank] : places) {
        for (const std::int64_t node : std::span(node_of).subspan(place * points_, points_))
          wanted_for[node] = rank;
      }
      for (const std::int64_t place : is_lower ? places : beside_[rank]) {
        for (const std::int64_t node : std::span(node_of).subspan(place * points_, points_)) {
          if (std::exchange(wanted_for[node], -1) == rank)
            sharing.nodes[rank].push_back(own_node[node]);
        }
      }
    }
    return sharing;
  }

 private:
  [[nodiscard]] std::span<const std::int64_t> vertices_of(std::int64_t element) const {
    return own_.ids.subspan(element * corners_, corners_);
  }

  void append(std::int64_t label, std::span<const std::int64_t> vertices) {
    labels_.push_back(label);
    vertices_.insert(vertices_.end(), vertices.begin(), vertices.end());
  }

  [[nodiscard]] Numbering numbering_of_first(std::size_t elements, int lx) const {
    semtune_numbering* made = nullptr;
    check(semtune_numbering_from_vertices(lx, own_.dim, static_cast<std::int64_t>(elements),
                                          vertices_.data(), own_.order, labels_.data(), &made));
    return Numbering(made);
  }

  // They are open without the other ranks' elements, and closed with them.
  [[nodiscard]] List joined_faces(const Numbering& both_sides) const {
    const std::vector<Face> open = both_sides.boundary_faces();
    const auto as_pair = [](const Face& face) { return std::pair(face.element, face.face); };
    List joined;
    for (const Face& face : numbering_of_first(elements_.size(), 2).boundary_faces()) {
      if (!std::ranges::binary_search(open, as_pair(face), {}, as_pair))
        joined.insert(joined.end(), {elements_[face.element], face.face});
    }
    return joined;
  }

  const OwnElements& own_;
  std::size_t corners_, points_;
  List elements_;           // this rank's, which have the first places
  List labels_, vertices_;  // at each place
  ListsByRank beside_;      // the places of this rank's elements that touch each other rank
};

}  // namespace

Sharing share_by_vertices(Team& team, MPI_Comm comm, const OwnElements& own,
                          const Numbering& alone) {
  List ids;
  team.attempt([&] { ids.assign(own.ids.begin(), own.ids.end()); });
  ListsByRank lists = find_shared(team, comm, std::move(ids));
  std::optional<Border> border;
  team.attempt([&] { lists = border.emplace(own, lists).to_send(); });
  lists = team.deliver(lists);
  Sharing sharing;
  team.attempt([&] {
    if (border) sharing = border->join(lists, rank_in(comm), alone);
  });
  return sharing;
}

Sharing share_by_ids(Team& team, MPI_Comm comm, const OwnElements& own, const Numbering& alone,
                     bool zero_is_node) {
  std::vector<std::pair<std::int64_t, std::int64_t>> node_by_id;
  List ids;
  team.attempt([&] {
    node_by_id.resize(alone.nodes());
    const List node_of = alone.node_of_point();
    for (std::size_t q = 0; q < node_of.size(); ++q)
      node_by_id[node_of[q]] = {own.ids[q], node_of[q]};
    std::ranges::sort(node_by_id);
    for (const auto& [id, node] : node_by_id) {
      if (id != 0 || zero_is_node) ids.push_back(id);
    }
  });
  Sharing sharing{.nodes = find_shared(team, comm, std::move(ids))};
  team.attempt([&] {
    for (auto& [rank, list] : sharing.nodes) {
      for (std::int64_t& entry : list)
        entry = std::ranges::lower_bound(node_by_id, std::pair(entry, std::int64_t{0}))->second;
    }
    if (sharing.nodes.empty()) sharing.faces.emplace();
  });
  return sharing;
}

}  // namespace semtune::mpi
