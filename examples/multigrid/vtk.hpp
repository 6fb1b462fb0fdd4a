// Writes a solution for ParaView or VisIt: NAME.pvtu, and a piece NAME_RANK.vtu from each rank.
#pragma once

#include <filesystem>
#include <fstream>
#include <semtune/semtune.hpp>

namespace multigrid {

template <class Value>
void write_array(std::ostream& file, const std::string& attributes,
                 const std::vector<Value>& values) {
  file << "<DataArray " << attributes << " format=\"ascii\">\n";
  for (const Value value : values) file << value << '\n';
  file << "</DataArray>\n";
}

template <class Write>
void write_vtk_file(const std::string& path, const char* type, const Write& write) {
  std::ofstream file(path);
  file.precision(17);
  file << "<VTKFile type=\"" << type << "\" version=\"0.1\">\n<" << type << ">\n";
  write(file);
  file << "</" << type << ">\n</VTKFile>\n";
  file.close();
  if (!file) throw std::runtime_error(path + ": it cannot be written");
}

// Each element is cut into straight hexahedra between its points.
inline std::vector<std::int64_t> corners_of_cells(const semtune::Numbering& numbering) {
  const std::int64_t lx = numbering.lx();
  const std::vector<std::int64_t> node_of_point = numbering.node_of_point();
  std::vector<std::int64_t> corners;
  for (std::int64_t q = 0; q < numbering.elements() * lx * lx * lx; ++q) {
    if (q % lx == lx - 1 || q / lx % lx == lx - 1 || q / lx / lx % lx == lx - 1) continue;
    for (const std::int64_t layer : {q, q + lx * lx}) {
      for (const std::int64_t point : {layer, layer + 1, layer + lx + 1, layer + lx})
        corners.push_back(node_of_point[point]);
    }
  }
  return corners;
}

inline void write_vtk(const std::string& name, int rank, int ranks,
                      const semtune::Numbering& numbering, const std::vector<double>& x,
                      const std::vector<double>& u) {
  const std::string of_x = R"(type="Float64" NumberOfComponents="3")";
  const std::string of_u = R"(type="Float64" Name="u")";
  constexpr int hexahedron = 12;
  const auto piece_of = [&](int number) { return name + '_' + std::to_string(number) + ".vtu"; };
  const std::vector<std::int64_t> corners = corners_of_cells(numbering);
  std::vector<std::size_t> ends;
  for (std::size_t end = 8; end <= corners.size(); end += 8) ends.push_back(end);

  write_vtk_file(piece_of(rank), "UnstructuredGrid", [&](std::ostream& file) {
    file << "<Piece NumberOfPoints=\"" << u.size() << "\" NumberOfCells=\"" << ends.size()
         << "\">\n<Points>\n";
    write_array(file, of_x, x);
    file << "</Points>\n<Cells>\n";
    write_array(file, R"(type="Int64" Name="connectivity")", corners);
    write_array(file, R"(type="Int64" Name="offsets")", ends);
    write_array(file, R"(type="UInt8" Name="types")", std::vector<int>(ends.size(), hexahedron));
    file << "</Cells>\n<PointData Scalars=\"u\">\n";
    write_array(file, of_u, u);
    file << "</PointData>\n</Piece>\n";
  });
  if (rank != 0) return;
  write_vtk_file(name + ".pvtu", "PUnstructuredGrid", [&](std::ostream& file) {
    file << "<PPoints><PDataArray " << of_x << "/></PPoints>\n"
         << "<PPointData Scalars=\"u\"><PDataArray " << of_u << "/></PPointData>\n";
    for (int number = 0; number < ranks; ++number) {
      file << "<Piece Source=\"" << std::filesystem::path(piece_of(number)).filename().string()
           << "\"/>\n";
    }
  });
}

}  // namespace multigrid
