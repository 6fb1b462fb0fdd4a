// An element operator that is drawn at random, with plain loops that use nothing of the library's
// but its matrices.
#pragma once

#include "kinds/arrays/drawn_array.hpp"

namespace semtune::test {

// Each term of each output is a sum of products. The first factor of each is a part of the first
// field, so the operator is linear in that.
class DrawnOperator {
 public:
  // A square one has a diagonal, and a mesh that is small enough to go through its unit vectors.
  DrawnOperator(unsigned seed, bool is_square) : dice_(seed), is_square_(is_square) {
    dim = dice_.one_in(6) ? 1 : 2 + dice_.below(2);
    lx = 2 + dice_.below(is_square ? 5 - dim : 8 - 2 * dim + 1);
    lxd = dice_.one_in(2) ? 0 : lx + dice_.below(3);
    elements = is_square ? 3 : 5 + dice_.below(60);
    is_single = dice_.one_in(5);
    mesh_ = DrawnMesh::draw(lx, dim, elements, dice_);
    for (int n = 0, count = 1 + dice_.below(2); n < count; ++n)
      fields.push_back(at_nodes(fmt::format("u{}", n)));
    for (int n = 0, count = 1 + dice_.below(2); n < count; ++n) draw_output(n);
    if (dice_.one_in(3)) {
      outputs.push_back(at_points("kept"));
      outputs.back().terms =
          dice_.one_in(3) ? Terms::at_points | Terms::in_place : Terms::at_points;
    }
    for (int n = 0, count = 1 + dice_.below(2); n < count; ++n)
      coefficients.push_back(at_points(fmt::format("q{}", n)));
    for (std::vector<DrawnArray>* arrays : {&outputs, &fields, &coefficients}) {
      for (DrawnArray& array : *arrays)
        array.draw_storage(elements, is_single, !is_square || &array != outputs.data(), dice_);
    }
    has_sum = dice_.one_in(3);
    draw_products();
  }

  struct Constants {
    int is_doubled;
    double scale;
  };

  int dim, lx, lxd, elements;
  bool is_single, has_sum;
  std::vector<DrawnArray> outputs, fields, coefficients;
  Constants constants{.is_doubled = 1, .scale = 0.75};

  [[nodiscard]] Options options() const {
    Operator op("drawn", source());
    for (const DrawnArray& output : outputs) op.output(output.name, output.terms, output.storage);
    if (has_sum) op.output("total", Terms::sum);
    for (const DrawnArray& field : fields)
      field.mesh ? op.per_node(field.name, field.storage) : op.field(field.name, field.storage);
    for (const DrawnArray& one : coefficients) op.per_point(one.name, one.storage);
    op.constants("given", Constants{.is_doubled = 0, .scale = 1.5});
    Options all = Options()
                      .op(op)
                      .dim(dim)
                      .numbering(mesh_->numbering)
                      .precision(is_single ? Precision::f32 : Precision::f64);
    return lxd > 0 ? all.lxd(lxd) : all;
  }

  [[nodiscard]] std::string source() const {
    Words parameters{"const Node& node"};
    for (const DrawnArray& one : outputs)
      parameters.push_back(one.parameter(one.has(Terms::at_points) ? "real" : "Output", true));
    if (has_sum) parameters.emplace_back("double& total");
    for (const DrawnArray& one : fields) parameters.push_back(one.parameter("Field", false));
    for (const DrawnArray& one : coefficients) parameters.push_back(one.parameter("real", false));
    std::string body = "  const real scale = node.w3 * (given.is_doubled ? 2 : 1) * given.scale;\n";
    for (const Product& product : products_) {
      const DrawnArray& output = outputs[product.to.array];
      const std::string other = product.is_of_field
                                    ? fields[product.other.array].component(product.other.c) +
                                          field_parts.at(product.other.part)
                                    : coefficients[product.other.array].component(product.other.c);
      body += fmt::format("  {}{} += scale * {}{} * {};\n", output.component(product.to.c),
                          output.has(Terms::at_points) ? "" : output_parts.at(product.to.part),
                          fields[0].component(product.from.c), field_parts.at(product.from.part),
                          other);
    }
    if (has_sum) body += fmt::format("  total = 2 + {}.value;\n", fields[0].component(0));
    return fmt::format(
        "struct Given {{ int is_doubled; double scale; }};\ninline void pointwise({}, const Given& "
        "given) {{\n{}}}\n",
        core::join(parameters), body);
  }

  // Gives all the values of each output, and then the sum.
  [[nodiscard]] std::vector<std::vector<double>> by_plain_loops() const {
    std::vector<std::vector<double>> results;
    results.reserve(outputs.size() + 1);
    for (const DrawnArray& output : outputs) results.push_back(at_start(output));
    results.emplace_back(1);
    const std::vector<double> weights =
        basis_data(lxd > 0 ? Basis::gauss : Basis::gll, side()).weights;
    for (int q = 0; q < points_in(side()); ++q) {
      std::map<int, Polynomials> polynomials;
      for (int nodes = 2; nodes <= side(); ++nodes) polynomials[nodes] = polynomials_at(nodes, q);
      double scale = (constants.is_doubled != 0 ? 2 : 1) * constants.scale;
      for (int d = 0, rest = q; d < dim; ++d, rest /= side()) scale *= weights[rest % side()];
      for (int element = 0; element < elements; ++element)
        add_point(element, q, scale, polynomials, results);
    }
    if (!has_sum) results.pop_back();
    return results;
  }

 private:
  static constexpr std::array field_parts{".value", ".r", ".s", ".t"};
  static constexpr std::array output_parts{".direct", ".r", ".s", ".t"};

  struct Part {
    int array, c, part;
  };
  struct Product {
    Part to, from, other;
    bool is_of_field;
  };
  // Each node's polynomial at one point, and its three derivatives.
  using Polynomials = std::vector<std::array<double, 4>>;

  [[nodiscard]] int side() const { return lxd > 0 ? lxd : lx; }
  [[nodiscard]] int points_in(int along) const {
    return static_cast<int>(std::lround(std::pow(along, dim)));
  }

  DrawnArray at_points(const std::string& name) {
    return {.name = name,
            .length = dice_.one_in(8) ? 31 : dice_.below(4),
            .side = side(),
            .points = points_in(side())};
  }

  DrawnArray at_nodes(const std::string& name) {
    DrawnArray array{.name = name, .length = dice_.below(4), .side = lx};
    const bool has_own_space = dice_.one_in(5);
    if (has_own_space) array.storage.lx(array.side = 2 + dice_.below(side() - 1));
    array.points = points_in(array.side);
    if (dice_.one_in(3)) return array;
    array.mesh = has_own_space ? DrawnMesh::draw(array.side, dim, elements, dice_) : mesh_;
    if (has_own_space) array.storage.numbering(array.mesh->numbering);
    return array;
  }

  void draw_output(int n) {
    DrawnArray& output = outputs.emplace_back(is_square_ && n == 0 ? fields[0] : at_nodes(""));
    output.name = fmt::format("f{}", n);
    output.terms = static_cast<Terms>(1 + dice_.below(3));
    if (output.mesh) output.terms = output.terms | Terms::to_nodes;
    if (!is_square_ && dice_.one_in(3)) output.terms = output.terms | Terms::in_place;
  }

  Part any_part_of(const std::vector<DrawnArray>& arrays, int array) {
    return {array, dice_.below(arrays[array].components()), dice_.below(dim + 1)};
  }

  void draw_products() {
    for (int n = 0; n < std::ssize(outputs); ++n) {
      const int first = outputs[n].has(Terms::direct | Terms::at_points) ? 0 : 1;
      const int terms = (outputs[n].has(Terms::flux) ? dim + 1 : 1) - first;
      for (int m = 0; m < 2 * terms * outputs[n].components(); ++m) {
        const bool is_of_field = fields.size() > 1 && dice_.one_in(3);
        Part from = any_part_of(fields, 0);
        // Some terms lie on the diagonal, so that it is not all zeros.
        const Part to{n, m / 2 / terms, first + m / 2 % terms};
        if (m % 2 == 0) from = {0, to.c % fields[0].components(), to.part};
        products_.push_back({to, from,
                             is_of_field
                                 ? any_part_of(fields, 1)
                                 : any_part_of(coefficients, dice_.below(coefficients.size())),
                             is_of_field});
      }
    }
  }

  [[nodiscard]] Polynomials polynomials_at(int nodes, int q) const {
    const std::vector<double> values =
        interpolation_matrix(Basis::gll, nodes, lxd > 0 ? Basis::gauss : Basis::gll, side());
    const std::vector<double> derivative = basis_data(Basis::gll, nodes).derivative;
    Polynomials all(points_in(nodes), {1, 1, 1, 1});
    for (int node = 0; node < std::ssize(all); ++node) {
      for (int d = 0, of_node = node, of_point = q; d < dim;
           ++d, of_node /= nodes, of_point /= side()) {
        double slope = 0;
        for (int m = 0; m < nodes; ++m)
          slope +=
              values[of_point % side() + side() * m] * derivative[m + nodes * (of_node % nodes)];
        for (int part = 0; part < 4; ++part)
          all[node][part] *=
              part == d + 1 ? slope : values[of_point % side() + side() * (of_node % nodes)];
      }
    }
    return all;
  }

  // An output that is not in place is overwritten, even at a node with no point, but not in its
  // gaps.
  [[nodiscard]] std::vector<double> at_start(const DrawnArray& output) const {
    std::vector<double> values = output.values;
    const std::int64_t places = output.mesh ? output.mesh->nodes : elements * output.points;
    for (int n = 0; n < places * output.components() && !output.has(Terms::in_place); ++n) {
      const int place = n / output.components();
      const int c = n % output.components();
      values[output.mesh ? place * output.strides[0] + c * output.strides[1]
                         : output.position(place / output.points, place % output.points, c)] = 0;
    }
    return values;
  }

  void add_point(int element, int q, double scale, const std::map<int, Polynomials>& polynomials,
                 std::vector<std::vector<double>>& results) const {
    const auto of_field = [&](Part part) {
      const DrawnArray& field = fields[part.array];
      double sum = 0;
      for (int node = 0; node < field.points; ++node)
        sum += polynomials.at(field.side)[node][part.part] *
               field.values[field.position(element, node, part.c)];
      return sum;
    };
    results.back()[0] += 2 + of_field({0, 0, 0});
    for (const auto& [to, from, other, is_of_field] : products_) {
      const DrawnArray& output = outputs[to.array];
      const double term =
          scale * of_field(from) *
          (is_of_field ? of_field(other)
                       : coefficients[other.array]
                             .values[coefficients[other.array].position(element, q, other.c)]);
      if (output.has(Terms::at_points))
        results[to.array][output.position(element, q, to.c)] += term;
      for (int node = 0; node < output.points && !output.has(Terms::at_points); ++node)
        results[to.array][output.position(element, node, to.c)] +=
            polynomials.at(output.side)[node][to.part] * term;
    }
  }

  Dice dice_;
  bool is_square_;
  std::shared_ptr<DrawnMesh> mesh_;
  std::vector<Product> products_;
};

}  // namespace semtune::test
