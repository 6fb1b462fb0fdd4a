#include "kinds/pointwise/problem.hpp"

#include "kinds/pointwise/findings.hpp"
#include "kinds/pointwise/function_parameters.hpp"
#include "kinds/pointwise/indexed_test_data.hpp"
#include "kinds/pointwise/samples.hpp"
#include "kinds/source.hpp"

namespace semtune::core {
namespace {

// A kernel that has passed on other data, or within another tolerance, has not passed on these.
std::string verification_rules_of(const Declaration& op) {
  std::string text = op.ill_conditioned ? "ill conditioned\n" : "";
  if (op.tolerance) text += fmt::format("tolerance {}\n", *op.tolerance);
  const auto add_range = [&](const ArraySpec& array) {
    if (array.range)
      text += fmt::format("{} {} {}\n", array.name, array.range->least, array.range->most);
    // Its values are left out, since they differ from rank to rank and from run to run.
    if (array.sample) text += fmt::format("{} has a sample\n", array.name);
  };
  op.for_each_array(add_range);
  return text;
}

}  // namespace

void require_fit(const Declaration& op, std::string_view used, const std::string& misfit) {
  if (!misfit.empty()) fail(SEMTUNE_BAD_ARGUMENT, "{} uses {}, but {}", op.name, used, misfit);
}

PointwiseProblem::PointwiseProblem(Declaration declared, const ProblemSpec& spec,
                                   int workspace_values)
    : op(std::move(declared)) {
  name = op.name;
  precision = spec.precision;
  std::size_t number = 0;
  op.for_each_array([&](ArraySpec& array) {
    // One component may be taken as a value, or as an array.
    if (array.length == 1 && op.own && !takes_an_array(op, number)) array.length = 0;
    ++number;
  });
  const auto add = [&](const ArraySpec& array) {
    add_array(array, op.is_vector ? 1 : spec.element_size(array.nodes_1d).points());
  };
  std::ranges::for_each(op.outputs, add);
  if (op.reductions() > 0)
    add({.name = "workspace",
         .role = Role::workspace,
         .type = ValueType::f64,
         .domain = Domain::call,
         .values = workspace_values});
  std::ranges::for_each(op.inputs, add);
  verification_rules = verification_rules_of(op);
  own_files = {{"operator.h", operator_file(name, op.source)}};
  if (!op.own) return;

  check_parameter_names(op);
  is_users_own = true;
  own_files["operator.h"].insert(0, "#include \"platform/more_math.h\"\n");
  cut_samples(op, signature, spec.own.numbering);
  declaration = std::make_shared<const Declaration>(op);
  reference_source = op.reference ? ReferenceSource::caller : ReferenceSource::compiled;
  // This tells its entries from those of a built-in operator that has the same name.
  parameters.tables[HashedTable::of_source] = {.name = HashedTable::callers_own,
                                               .hash = hash_of(op.source)};
}

// The arrays without a numbering of their own share that of the options.
void PointwiseProblem::add_meshes(const ProblemSpec& spec) {
  std::optional<int> shared;
  for (ArraySpec& array : signature.arrays) {
    if (!array.is_numbered()) continue;
    const ElementSize size = spec.element_size(array.lx > 0 ? array.lx : lx());
    const bool is_own = array.has_own_numbering || size.lx != lx();
    array.mesh = static_cast<int>(meshes_.size());
    if (!is_own) array.mesh = *(shared = shared.value_or(array.mesh));
    array.indexed = true;
    if (array.domain == Domain::mesh_node) array.extent = per_node_extent(size);
    if (kernel::is_summed_to_nodes(array)) array.unsummed_places = size.points();
    if (array.mesh < std::ssize(meshes_)) continue;
    mesh_sizes_.push_back(size);
    const SharedNumbering& mesh =
        meshes_.emplace_back(is_own ? array.numbering : spec.own.numbering);
    require_size(mesh, size, is_own ? "of " + array.name : "that was set");
    if (!mesh && is_own) without_numbering = array.name;
    if (mesh && meshes_[0] && mesh->elements() != meshes_[0]->elements()) {
      fail(SEMTUNE_BAD_ARGUMENT,
           "the numbering of {} has {} elements, but that of an earlier array has {}", array.name,
           mesh->elements(), meshes_[0]->elements());
    }
  }
  if (std::ranges::count(meshes_, nullptr) == 0) numbering = meshes_.front();
}

// The tables that lead from the points to the nodes come first.
void PointwiseProblem::add_tables_of_meshes() {
  std::map<std::pair<Terms, int>, std::vector<std::size_t>> users;
  for (std::size_t n = 0; n < signature.arrays.size(); ++n) {
    const ArraySpec& array = signature.arrays[n];
    const bool sums = array.terms == Terms::node_sum || kernel::is_summed_to_nodes(array);
    if (array.is_numbered())
      users[{sums ? Terms::node_sum : Terms::value, array.mesh}].push_back(n);
  }
  int number = signature.lists_elements ? 1 : 0;
  for (const auto& [use, arrays] : users) {
    add_tables(*this, 1);
    ArraySpec& table = signature.arrays.back();
    std::tie(table.terms, table.mesh) = use;
    // An element's arrays may be far larger than its part of the table, which has a node for each
    // point. So the numbering's limit does not keep them within 32 bits, and launches are cut.
    if (!op.is_vector && table.terms == Terms::value) {
      table.extent = {.values = mesh_sizes_[table.mesh].points()};
      table.indexed = signature.lists_elements;
    }
    for (const std::size_t n : arrays) signature.arrays[n].index_array = number;
    ++number;
  }
  workload.can_be_cut = !op.is_vector;
}

void PointwiseProblem::add_index_arrays(const ProblemSpec& spec, bool list) {
  for (const ArraySpec& array :
       std::span(signature.arrays).first(list ? signature.arrays.size() : 0)) {
    if (kernel::is_summed_to_nodes(array)) {
      fail(SEMTUNE_BAD_ARGUMENT,
           "{} is summed to the nodes, so {} takes no list; make a numbering of those elements, "
           "with the same nodes",
           array.name, name);
    }
    if (array.has_components_apart() && !array.given_strides && !op.is_numbered()) {
      fail(SEMTUNE_BAD_ARGUMENT,
           "a list of elements does not say how far apart the components of {} are; give its "
           "strides",
           array.name);
    }
  }
  if (list) add_element_list();
  if (op.is_numbered()) {
    add_meshes(spec);
    add_tables_of_meshes();
  }
  if (signature.arrays.size() > max_arrays) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{} has {} arrays with its element list and its numbering's table, but the limit is {}",
         name, signature.arrays.size(), max_arrays);
  }
}

Binding PointwiseProblem::bind() const { return indexed().bind(meshes_); }

std::unique_ptr<TestData> PointwiseProblem::make_test_data_on_callers_mesh() const {
  Meshes parts;
  for (const SharedNumbering& mesh : meshes_)
    parts.push_back(part_to_check(mesh, workload.points_per_element));
  return make_test_data_on_mesh(indexed(), parts);
}

Source PointwiseProblem::helper_source(const std::string& file, const Target& target, int threads,
                                       const std::string& more_macros) const {
  return assemble_source(
      *this, target,
      {.file = fmt::format("{}/checks/{}", op.is_vector ? "vector" : "element", file),
       .macros = operator_macros + parameter_macros + more_macros,
       .schedule = {.threads = threads}});
}

void PointwiseProblem::check_source(const BuildTools& tools) const {
  if (!op.own) return;
  require_no_findings(*this,
                      tools.compile(declaration_check_source(*this, tools.device.info().target)));
}

}  // namespace semtune::core
