// driver FOLDER [RANK:]NAME=VALUE... makes one collective call, and writes each rank's outcome to
// the folder. A name in capitals is a variable, and any other an option. Rank 0 has no elements.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <semtune/semtune_mpi.hpp>
#include <span>

#include "support/json.hpp"

namespace {

using semtune::core::Json;

Json outcome(int rank, std::span<char*> settings) try {
  semtune::Options options;
  options.elements(std::int64_t{100} * rank);
  for (std::string setting : settings) {
    if (std::isdigit(setting[0]) != 0) {
      if (std::stoi(setting) != rank) continue;
      setting.erase(0, setting.find(':') + 1);
    }
    const std::string name = setting.substr(0, setting.find('='));
    const std::string value = setting.substr(name.size() + 1);
    if (std::isupper(name[0]) != 0) {
      setenv(name.c_str(), value.c_str(), 1);
    } else {
      options.set(name, value);
    }
  }
  const semtune::Plan plan = semtune::mpi::tune_or_load(MPI_COMM_WORLD, 2, options);
  using Array = semtune::Array<double>;
  const Array u(plan, {1, 0, 0, 0, 0, 0, 0, 0});
  const Array one(plan, 8, 1.0);
  const Array zero(plan, 8, 0.0);
  Array w(plan, 8);
  plan.apply(1, {w}, {u, one, one, one, one, zero, zero, zero});
  Json json = semtune::core::parse_json(plan.json());
  json["first_value"] = w.to_host()[0];
  return json;
} catch (const semtune::Error& error) {
  return {{"status", error.status()}, {"message", error.what()}};
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const Json json = outcome(rank, std::span(argv, argc).subspan(2));
  std::ofstream(std::string(argv[1]) + "/" + std::to_string(rank) + ".json") << json;
  return MPI_Finalize();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
