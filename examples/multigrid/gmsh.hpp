// Reads gmsh's format MSH 4.1, as text. Every rank goes through the file, and keeps only its share.
#pragma once

#include <array>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <string>

#include "mesh.hpp"

namespace multigrid {

class GmshFile {
 public:
  explicit GmshFile(const std::string& path) : path_(path), file_(path, std::ios::binary) {
    if (!file_) refuse("it cannot be opened");
    std::string version;
    std::string is_binary;
    if (find("$MeshFormat")) line() >> version >> is_binary;
    if (version != "4.1" || is_binary != "0")
      refuse("it is not in the format MSH 4.1 ASCII, which gmsh writes with -format msh41");
    if (find("$PartitionedEntities")) refuse("it is partitioned; save it as a whole");
  }

  // The ranks get runs of elements in the order of the file, so sort a large mesh by position.
  Mesh share_of(int rank, int ranks) {
    Mesh mesh;
    const std::int64_t total = count_hexahedra(mesh.lx);
    const std::int64_t first = total * rank / ranks;
    const std::int64_t end = total * (rank + 1) / ranks;
    const std::vector<int> order = tensor_order(mesh.lx);
    std::vector<std::int64_t> tag_of_point;
    std::int64_t seen = 0;
    for_each_element([&](const Block& block) {
      if (block.dim != 3) return;
      const std::int64_t number = seen++;
      if (number < first || number >= end) return;
      const std::vector<std::int64_t> tags = node_tags(order.size());
      mesh.vertices.insert(mesh.vertices.end(), tags.begin(), tags.begin() + 8);
      for (const int place : order) tag_of_point.push_back(tags[place]);
    });
    mesh.coordinates = coordinates_of(tag_of_point);
    mesh.dirichlet_faces = faces_on(surfaces_named("dirichlet"), mesh);
    return mesh;
  }

 private:
  struct Block {
    int dim = 0, entity = 0, type = 0;
    std::int64_t size = 0;
  };

  // Lists gmsh's nodes of a hexahedron with r fastest.
  static std::vector<int> tensor_order(int lx) {
    if (lx == 2) return {0, 1, 3, 2, 4, 5, 7, 6};
    return {0,  8,  1,  9,  20, 11, 3, 13, 2,  10, 21, 12, 22, 26,
            23, 15, 24, 14, 4,  16, 5, 17, 25, 18, 7,  19, 6};
  }

  [[noreturn]] void refuse(const std::string& fault) const {
    throw std::runtime_error(path_ + ": " + fault);
  }

  // Goes to the start of a section. A carriage return counts as a space, here and in every line.
  bool find(const std::string& section) {
    file_.clear();
    file_.seekg(0);
    while (std::getline(file_, text_)) {
      if (text_.compare(0, text_.find_last_not_of(" \r") + 1, section) == 0) return true;
    }
    return false;
  }

  void next_line() {
    if (!std::getline(file_, text_)) refuse("it ends too soon");
  }

  std::istringstream& line() {
    next_line();
    return words();
  }

  std::istringstream& words() {
    words_.clear();
    words_.str(text_);
    return words_;
  }

  template <class... Numbers>
  void read(std::istream& from, Numbers&... numbers) const {
    if (!(from >> ... >> numbers))
      refuse("a number is missing in the line '" + text_.substr(0, text_.find('\r')) + "'");
  }

  // Nodes and elements come in blocks. `visit` must read the lines of each.
  template <class Visit>
  void for_each_block(const std::string& section, const Visit& visit) {
    if (!find(section)) refuse("it has no section " + section);
    std::int64_t blocks = 0;
    read(line(), blocks);
    for (Block block; blocks > 0; --blocks) {
      read(line(), block.dim, block.entity, block.type, block.size);
      visit(block);
    }
  }

  template <class Visit>
  void for_each_element(const Visit& visit) {
    for_each_block("$Elements", [&](const Block& block) {
      for (std::int64_t n = 0; n < block.size; ++n) {
        next_line();
        visit(block);
      }
    });
  }

  // Gives the first nodes of the element that is being visited.
  std::vector<std::int64_t> node_tags(std::size_t count) {
    std::int64_t element = 0;
    read(words(), element);
    std::vector<std::int64_t> tags(count);
    for (std::int64_t& tag : tags) read(words_, tag);
    return tags;
  }

  std::int64_t count_hexahedra(int& lx) {
    constexpr int hex8 = 5;
    constexpr int hex27 = 12;
    std::int64_t count = 0;
    for_each_element([&](const Block& block) {
      if (block.dim != 3) return;
      if (block.type != hex8 && block.type != hex27) {
        refuse("it has elements of gmsh's type " + std::to_string(block.type) +
               ", but only hexahedra of 8 or 27 nodes are read");
      }
      const int own_lx = block.type == hex8 ? 2 : 3;
      if (count++ > 0 && own_lx != lx) refuse("it mixes hexahedra of 8 and of 27 nodes");
      lx = own_lx;
    });
    if (count == 0) refuse("it has no hexahedra; is the volume in a physical group?");
    return count;
  }

  std::vector<double> coordinates_of(const std::vector<std::int64_t>& tags) {
    const std::set<std::int64_t> wanted(tags.begin(), tags.end());
    std::map<std::int64_t, std::array<double, 3>> found;
    // A block has all its tags first, and then their coordinates.
    for_each_block("$Nodes", [&](const Block& block) {
      std::map<std::int64_t, std::int64_t> tag_in_line;
      for (std::int64_t n = 0, tag = 0; n < block.size; ++n) {
        read(line(), tag);
        if (wanted.count(tag) != 0) tag_in_line[n] = tag;
      }
      for (std::int64_t n = 0; n < block.size; ++n) {
        next_line();
        if (tag_in_line.count(n) == 0) continue;
        std::array<double, 3>& x = found[tag_in_line[n]];
        read(words(), x[0], x[1], x[2]);
      }
    });
    std::vector<double> coordinates;
    for (const std::int64_t tag : tags) {
      const auto node = found.find(tag);
      if (node == found.end()) refuse("it lacks node " + std::to_string(tag));
      coordinates.insert(coordinates.end(), node->second.begin(), node->second.end());
    }
    return coordinates;
  }

  // Gives the tags of the surfaces in that physical group.
  std::set<int> surfaces_named(const std::string& name) {
    int group = 0;
    int names = 0;
    if (find("$PhysicalNames")) read(line(), names);
    for (int dim = 0, tag = 0; names > 0; --names) {
      read(line(), dim, tag);
      if (dim == 2 && text_.find('"' + name + '"') != std::string::npos) group = tag;
    }
    if (group == 0) return {};
    if (!find("$Entities")) refuse("it has no section $Entities");
    std::int64_t points = 0;
    std::int64_t curves = 0;
    std::int64_t surfaces = 0;
    read(line(), points, curves, surfaces);
    for (std::int64_t n = 0; n < points + curves; ++n) next_line();
    std::set<int> result;
    for (int surface = 0, groups = 0; surfaces > 0; --surfaces) {
      double bound = 0;
      read(line(), surface, bound, bound, bound, bound, bound, bound, groups);
      for (int tag = 0; groups > 0; --groups) {
        read(words_, tag);
        if (std::abs(tag) == group) result.insert(surface);
      }
    }
    return result;
  }

  // A quadrilateral of the file is known by its sorted vertices.
  std::vector<semtune::Face> faces_on(const std::set<int>& surfaces, const Mesh& mesh) {
    constexpr std::array<std::array<int, 4>, 6> corners{
        {{0, 3, 4, 7}, {1, 2, 5, 6}, {0, 1, 4, 5}, {2, 3, 6, 7}, {0, 1, 2, 3}, {4, 5, 6, 7}}};
    std::map<std::vector<std::int64_t>, std::vector<semtune::Face>> faces_with;
    for (std::int64_t element = 0; element < mesh.elements(); ++element) {
      for (int face = 0; face < 6; ++face) {
        std::vector<std::int64_t> key;
        for (const int corner : corners[face]) key.push_back(mesh.vertices[8 * element + corner]);
        std::sort(key.begin(), key.end());
        faces_with[key].push_back({element, face});
      }
    }
    std::vector<semtune::Face> faces;
    for_each_element([&](const Block& block) {
      if (block.dim != 2 || surfaces.count(block.entity) == 0) return;
      std::vector<std::int64_t> key = node_tags(4);
      std::sort(key.begin(), key.end());
      if (const auto own = faces_with.find(key); own != faces_with.end())
        faces.insert(faces.end(), own->second.begin(), own->second.end());
    });
    return faces;
  }

  std::string path_, text_;
  std::ifstream file_;
  std::istringstream words_;
};

}  // namespace multigrid
