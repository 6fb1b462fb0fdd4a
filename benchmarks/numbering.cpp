// Times a numbering from the vertices of a box, and measures the memory that making it takes.
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <array>
#include <cstdio>
#include <semtune/semtune.hpp>

#include "support/random.hpp"
#include "timing.hpp"

namespace {

std::vector<std::int64_t> vertices_of_box(std::int64_t across, std::int64_t layers, bool shuffled) {
  std::vector<std::int64_t> cells(across * across * layers);
  std::iota(cells.begin(), cells.end(), 0);
  if (shuffled) semtune::core::Random(1).shuffle(cells);
  std::vector<std::int64_t> vertices;
  vertices.reserve(8 * cells.size());
  for (const std::int64_t cell : cells) {
    for (int c = 0; c < 8; ++c) {
      const std::int64_t k = cell / across / across + c / 4;
      const std::int64_t j = cell / across % across + c / 2 % 2;
      vertices.push_back((k * (across + 1) + j) * (across + 1) + cell % across + c % 2);
    }
  }
  return vertices;
}

double peak_mebibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Times a numbering from vertices, on layers of 100 by 100 elements");
  int lx = 4;
  int layers = 100;
  bool shuffled = false;
  app.add_option("--lx", lx);
  app.add_option("--layers", layers)->check(CLI::Range(1, 10000));
  app.add_flag("--shuffled", shuffled, "puts the elements in a random order");
  CLI11_PARSE(app, argc, argv);

  const std::vector<std::int64_t> vertices = vertices_of_box(100, layers, shuffled);
  const double before = peak_mebibytes();
  const auto start = std::chrono::steady_clock::now();
  const auto numbering =
      semtune::Numbering::from_vertices(lx, vertices, semtune::VertexOrder::tensor);
  const double seconds = seconds_since(start);
  std::printf("lx %d  %ld elements%s  %ld nodes  %.3f s  %.0f MiB\n", lx, numbering.elements(),
              shuffled ? ", shuffled" : "", numbering.nodes(), seconds, peak_mebibytes() - before);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
