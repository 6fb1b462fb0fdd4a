// These scenes meet the adapter's checks and refusals.
#include <iostream>
#include <map>

#include "adapters/neko/driver/scenes.hpp"

namespace mock_neko {
namespace {

constexpr int one_element = 1;

// Holds the matrix of dudxyz along r, or that of tnsr3d, and calls the entry with it.
class MatrixUser {
 public:
  MatrixUser(int from, const Values& matrix)
      : from_(from),
        to_(static_cast<int>(matrix.size()) / from),
        plain_(arrays().with(matrix)),
        transposed_(arrays().with(matrix)) {
    write(matrix);
  }

  void write(const Values& matrix) {
    matrix_ = matrix;
    arrays().write(plain_, matrix);
    arrays().write(transposed_, transposed(matrix, to_));
  }

  // Returns whether the values are right.
  [[nodiscard]] bool call_entry() const try {
    const Values u = arrays().random(cubed(from_));
    void* v = arrays().with(Values(cubed(to_)));
    Values across = matrix_;
    if (from_ == to_) {
      void* ones = arrays().with(Values(1, u.size()));
      void* zeros = arrays().with(Values(u.size()));
      call("dudxyz", {v, arrays().with(u), ones, zeros, zeros, plain_, plain_, plain_, ones,
                      &one_element, &from_});
      across = 0;
      across[std::slice(0, from_, from_ + 1)] = 1;
    } else {
      call("tnsr3d",
           {v, &to_, arrays().with(u), &from_, plain_, transposed_, transposed_, &one_element});
    }
    arrays().expect("", v, tensor_product({matrix_, across, across}, to_, u));
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }

 private:
  int from_;
  int to_;
  void* plain_;
  void* transposed_;
  Values matrix_;
};

Values derivative(PointRule rule, int lx) {
  const std::vector<double> d = make_basis(rule, lx).derivative;
  return {d.data(), d.size()};
}

}  // namespace

void call_beyond_nekos_sizes(const Words& /*arguments*/) {
  require(MatrixUser(17, derivative(PointRule::gll, 17)).call_entry(), "dudxyz is wrong");
  require(MatrixUser(2, interpolation(2, PointRule::gauss, 15)).call_entry(), "tnsr3d is wrong");
  report("large");
}

void overwrite_matrix(const Words& arguments) {
  const bool is_square = arguments.at(0) == "dudxyz";
  MatrixUser user(
      4, is_square ? derivative(PointRule::gll, 4) : interpolation(4, PointRule::gauss, 6));
  for (int n = std::stoi(arguments.at(1)); n > 0; --n) require(user.call_entry(), "it is wrong");
  user.write(is_square ? derivative(PointRule::gauss, 4) : arrays().random(24));
  int wrong = 0;
  for (int n = 0; n < 64; ++n) wrong += user.call_entry() ? 0 : 1;
  std::cout << wrong << " wrong\n";
}

// The entry works in place, so its values show whether each run has started from the caller's.
void call_for_checks(const Words& arguments) {
  constexpr int lx = 5;
  constexpr int layer = 0;
  for (const std::string& input : arguments) {
    if (input == "wrong") {
      state.error = 1e-6;
      continue;
    }
    const double size = input == "zeros" ? 0 : 1;
    Values a = size * arrays().random(cubed(lx));
    Values b = size * arrays().random(cubed(lx));
    if (input == "nan") b[0] = std::nan("");
    void* array = arrays().with(a);
    call("schwarz_extrude", {array, &layer, arrays().bytes({0.5}).c_str(), arrays().with(b), &layer,
                             arrays().bytes({-3}).c_str(), &lx, &one_element, glb_cmd_queue});
    const int runs = std::exchange(state.own_calls, 0);
    // A check takes two runs, so an odd one is that whose result counts.
    extrude(lx, a, layer, 0.5, b, layer, -3);
    arrays().expect(input, array, (1 + runs % 2 * state.error) * a);
    std::cout << runs;
  }
}

void call_with_poison(const Words& arguments) {
  // Two arguments beyond these counts have to arrive too, since entries tend to gain streams.
  const std::map<std::string, int> counts{
      {"gather_kernel", 12},  {"scatter_kernel", 10}, {"tnsr3d", 8},          {"fdm_do_fast", 7},
      {"schwarz_toext3d", 5}, {"schwarz_toreg3d", 5}, {"schwarz_extrude", 9}, {"glsc3", 4},
      {"glsc3_many", 7},      {"project_on", 8},      {"project_ortho", 9}};
  state.reads_nothing = true;
  Arguments poison{};
  std::uintptr_t address = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  for (const void*& argument : poison) argument = reinterpret_cast<const void*>(address += 8);
  for (const std::string& entry : arguments) {
    state.latest_arguments = {};
    call(entry, poison);
    require(std::equal(poison.begin(), poison.begin() + counts.at(entry) + 2,
                       state.latest_arguments.begin()),
            entry + " has lost an argument");
  }
}

}  // namespace mock_neko
