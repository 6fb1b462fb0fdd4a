// semtune: run-time tuned kernels for spectral-element solvers. A C++17 wrapper of semtune.h.
#ifndef SEMTUNE_SEMTUNE_HPP
#define SEMTUNE_SEMTUNE_HPP

#include <semtune/semtune.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace semtune {

// Reports a failure, with the status that the C interface returns for it.
class Error : public std::runtime_error {
 public:
  Error(semtune_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] semtune_status status() const noexcept { return status_; }

 private:
  semtune_status status_;
};

enum class Precision : std::uint8_t { f64, f32 };
enum class Basis : std::uint8_t { gll, gauss };
enum class Backend : std::uint8_t { automatic, hip, cuda, cpu };
enum class Mode : std::uint8_t { automatic, load_only, retune, no_tune };
enum class Effort : std::uint8_t { normal, quick, exhaustive };
enum class Assemble : std::uint8_t { none, diagonal, point_blocks };
enum class LogLevel : std::uint8_t { warn, off, info, debug };

// Memory on the host is pinned, and kernels may write it.
enum class Place : std::uint8_t { device = SEMTUNE_ON_DEVICE, host = SEMTUNE_ON_HOST };

enum class Direction : std::uint8_t {
  to_device = SEMTUNE_TO_DEVICE,
  to_host = SEMTUNE_TO_HOST,
  within_device = SEMTUNE_WITHIN_DEVICE
};

// Says whether id 0 is a node like any other, or marks each point that is a node of its own.
enum class Zero : std::uint8_t {
  unstated = SEMTUNE_ZERO_UNSTATED,
  node = SEMTUNE_ZERO_IS_NODE,
  unshared = SEMTUNE_ZERO_IS_UNSHARED
};

// Says how an element's vertices are listed: with r fastest, or as in VTK, gmsh and Exodus.
enum class VertexOrder : std::uint8_t { tensor, vtk };

namespace detail {

inline void check(semtune_status status) {
  if (status != SEMTUNE_SUCCESS) throw Error(status, semtune_last_error());
}

template <class Enum>
const char* keyword(Enum value, std::initializer_list<const char*> keywords) {
  const auto index = static_cast<std::size_t>(value);
  return index < keywords.size() ? keywords.begin()[index] : "";
}

inline const char* keyword(Basis value) { return keyword(value, {"gll", "gauss"}); }

inline const char* keyword(VertexOrder value) { return keyword(value, {"tensor", "vtk"}); }

// The library refuses a dim that is out of range.
inline std::int64_t elements_with(const std::vector<std::int64_t>& vertices, int dim) {
  const std::size_t corners = dim == 2 ? 4 : 8;
  if (vertices.size() % corners != 0) {
    throw Error(SEMTUNE_BAD_ARGUMENT, "there are " + std::to_string(vertices.size()) +
                                          " vertices, but each element has " +
                                          std::to_string(corners));
  }
  return static_cast<std::int64_t>(vertices.size() / corners);
}

inline Backend backend_named(std::string_view name) {
  if (name == "cpu") return Backend::cpu;
  return name == "hip" ? Backend::hip : Backend::cuda;
}

// The order is that of the words in name_of. Nothing is known of what a void* points to.
enum class Type : std::uint8_t {
  unknown,
  f64,
  f32,
  int32,
  byte,
  pointer,
  f64_pointer,
  f32_pointer
};

inline std::string name_of(Type type) {
  return keyword(type, {"", "double", "float", "int32", "byte", "pointer", "double*", "float*"});
}

template <class T>
constexpr Type type_of() {
  using Value = std::remove_const_t<T>;
  if constexpr (std::is_pointer_v<Value>) {
    using Real = std::remove_const_t<std::remove_pointer_t<Value>>;
    static_assert(
        std::is_same_v<Real, double> || std::is_same_v<Real, float> || std::is_void_v<Real>,
        "a list of vectors holds pointers to doubles or floats");
    if (std::is_void_v<Real>) return Type::pointer;
    return std::is_same_v<Real, double> ? Type::f64_pointer : Type::f32_pointer;
  } else if constexpr (std::is_same_v<Value, double> || std::is_same_v<Value, float>) {
    return std::is_same_v<Value, double> ? Type::f64 : Type::f32;
  } else if constexpr (std::is_same_v<Value, unsigned char> || std::is_same_v<Value, std::byte>) {
    return Type::byte;
  } else if constexpr (std::is_class_v<Value>) {
    static_assert(std::is_trivially_copyable_v<Value>, "constants are a plain struct");
    return Type::byte;
  } else {
    static_assert(std::is_void_v<Value> || std::is_same_v<Value, std::int32_t>,
                  "an array holds doubles, floats, bytes, 32-bit integers or pointers");
    return std::is_void_v<Value> ? Type::unknown : Type::int32;
  }
}

// Any values can be taken as bytes.
constexpr bool suits(Type given, Type wanted) {
  return given == wanted || given == Type::unknown || wanted == Type::unknown ||
         wanted == Type::byte || (given == Type::pointer && wanted > Type::pointer);
}

}  // namespace detail

inline std::string version() { return semtune_version(); }

// Holds a basis. derivative[i + lx*l] is the derivative of polynomial l at node i.
struct BasisData {
  std::vector<double> derivative, weights, nodes;
};

inline BasisData basis_data(Basis basis, int lx) {
  detail::check(semtune_get_basis(detail::keyword(basis), lx, nullptr, nullptr, nullptr));
  const auto n = static_cast<std::size_t>(lx);
  BasisData data{std::vector<double>(n * n), std::vector<double>(n), std::vector<double>(n)};
  detail::check(semtune_get_basis(detail::keyword(basis), lx, data.derivative.data(),
                                  data.weights.data(), data.nodes.data()));
  return data;
}

// The matrix from the nodes of one basis to those of another. [q + lxd*l] is polynomial l at point
// q.
inline std::vector<double> interpolation_matrix(Basis from, int lx, Basis to, int lxd) {
  const auto write_to = [&](double* matrix) {
    detail::check(
        semtune_get_interpolation(detail::keyword(from), lx, detail::keyword(to), lxd, matrix));
  };
  write_to(nullptr);  // The sizes are checked before they are used.
  std::vector<double> matrix(static_cast<std::size_t>(lx) * static_cast<std::size_t>(lxd));
  write_to(matrix.data());
  return matrix;
}

// Names one face of an element. Faces count from 0, as r = -1, r = 1, s = -1 and so on.
struct Face {
  std::int64_t element, face;
};

// Says which points of a mesh are the same node. Copies share it.
class Numbering {
 public:
  // Takes the handle over.
  explicit Numbering(semtune_numbering* handle) : handle_(handle, semtune_numbering_destroy) {}

  // There is one id per point, and equal ids are one node. Id 0 on several points is refused unless
  // its meaning is clear or stated.
  Numbering(int lx, std::int64_t elements, const std::vector<std::int64_t>& ids,
            Zero zero = Zero::unstated, int dim = 3) {
    if (static_cast<double>(elements) * points_in(lx, dim) != static_cast<double>(ids.size()))
      throw Error(SEMTUNE_BAD_ARGUMENT,
                  "a numbering has lx*lx*lx ids per element, or lx to the power dim");
    take([&](auto** made) {
      return semtune_numbering_from_ids(lx, dim, elements, ids.data(), static_cast<int>(zero),
                                        made);
    });
  }

  // The nodes keep your numbers, which are integers of 32 or 64 bits and count from 0. A node may
  // have no point. `nodes` is their count, or -1 if the largest is the last.
  template <class Integer>
  static Numbering from_nodes(int lx, const std::vector<Integer>& node_of_point,
                              std::int64_t nodes = -1, int dim = 3) {
    return from_nodes(lx, node_of_point.data(), node_of_point.size(), nodes, dim);
  }
  template <class Integer>
  static Numbering from_nodes(int lx, const Integer* node_of_point, std::size_t points,
                              std::int64_t nodes, int dim) {
    static_assert(std::is_same_v<Integer, std::int32_t> || std::is_same_v<Integer, std::int64_t>,
                  "nodes are given as int32_t or int64_t");
    const auto elements =
        static_cast<std::int64_t>(static_cast<double>(points) / points_in(lx, dim));
    if (static_cast<double>(elements) * points_in(lx, dim) != static_cast<double>(points)) {
      throw Error(SEMTUNE_BAD_ARGUMENT, "node_of_point has " + std::to_string(points) +
                                            " values, which are no whole elements at lx " +
                                            std::to_string(lx) + " and dim " + std::to_string(dim));
    }
    Numbering numbering;
    numbering.take([&](auto** made) {
      if constexpr (sizeof(Integer) == 4) {
        return semtune_numbering_from_nodes32(lx, dim, elements, node_of_point, nodes, made);
      } else {
        return semtune_numbering_from_nodes(lx, dim, elements, node_of_point, nodes, made);
      }
    });
    return numbering;
  }

  // Each element has 8 vertex ids, or 4 with dim 2, in any orientation.
  static Numbering from_vertices(int lx, const std::vector<std::int64_t>& vertices,
                                 VertexOrder order, int dim = 3) {
    semtune_numbering* made = nullptr;
    detail::check(semtune_numbering_from_vertices(lx, dim, detail::elements_with(vertices, dim),
                                                  vertices.data(), detail::keyword(order), nullptr,
                                                  &made));
    return Numbering(made);
  }

  // They have no neighbour on any rank.
  [[nodiscard]] std::vector<Face> boundary_faces() const {
    std::int64_t count = 0;
    detail::check(semtune_numbering_boundary_faces(get(), nullptr, 0, &count));
    std::vector<Face> faces(static_cast<std::size_t>(count));
    detail::check(semtune_numbering_boundary_faces(
        get(), reinterpret_cast<std::int64_t*>(faces.data()), count, &count));
    return faces;
  }

  // Numbers those faces into the same nodes, as elements of one dimension less that face outwards.
  [[nodiscard]] Numbering of_faces(const std::vector<Face>& faces) const {
    semtune_numbering* made = nullptr;
    detail::check(semtune_numbering_of_faces(get(), static_cast<std::int64_t>(faces.size()),
                                             reinterpret_cast<const std::int64_t*>(faces.data()),
                                             &made));
    return Numbering(made);
  }

  [[nodiscard]] int lx() const { return size().lx; }
  [[nodiscard]] int dim() const { return size().dim; }
  [[nodiscard]] std::int64_t elements() const { return size().elements; }
  [[nodiscard]] std::int64_t nodes() const { return semtune_numbering_nodes(get()); }
  [[nodiscard]] std::vector<std::int64_t> node_of_point() const {
    std::vector<std::int64_t> result(static_cast<std::size_t>(elements()) *
                                     static_cast<std::size_t>(points_in(lx(), dim())));
    detail::check(semtune_numbering_get_nodes(get(), result.data()));
    return result;
  }
  [[nodiscard]] const semtune_numbering* get() const noexcept { return handle_.get(); }

 private:
  Numbering() = default;

  struct Size {
    int lx = 0, dim = 0;
    std::int64_t elements = 0;
  };

  [[nodiscard]] Size size() const {
    Size of;
    detail::check(semtune_numbering_get_size(get(), &of.lx, &of.dim, &of.elements));
    return of;
  }

  // The library refuses an lx that is out of range.
  static double points_in(int lx, int dim) {
    return lx < 1 ? 1.0 : 1.0 * lx * (dim == 1 ? 1 : lx) * (dim == 1 || dim == 2 ? 1 : lx);
  }

  template <class Make>
  void take(const Make& make) {
    semtune_numbering* made = nullptr;
    detail::check(make(&made));
    handle_.reset(made, semtune_numbering_destroy);
  }

  std::shared_ptr<semtune_numbering> handle_;
};

enum class Layout : std::uint8_t { by_component, interleaved, by_element };

// Says how an array with values per point or per node is stored.
class Storage {
 public:
  // The function gets them as an array.
  Storage& components(int count) {
    components_ = count;
    return *this;
  }
  Storage& layout(Layout value) {
    layout_ = value;
    return *this;
  }
  // The distances in values to the next point or node, component and element.
  Storage& strides(std::int64_t point, std::int64_t component, std::int64_t element = 0) {
    strides_ = {point, component, element};
    return *this;
  }
  Storage& stored(Precision type) {
    stored_ = type;
    return *this;
  }
  // These two give the array a space of its own.
  Storage& lx(int nodes) {
    lx_ = nodes;
    return *this;
  }
  Storage& numbering(const Numbering& own) {
    numbering_ = own;
    return *this;
  }

 private:
  friend class Operator;

  [[nodiscard]] bool is_usual() const {
    return !(components_ || layout_ || strides_ || stored_ || lx_ || numbering_);
  }

  void apply_to(semtune_operator* op, const char* array) const {
    using detail::check;
    using detail::keyword;
    if (components_) check(semtune_operator_set_components(op, array, *components_));
    if (layout_)
      check(semtune_operator_set_layout(
          op, array, keyword(*layout_, {"by_component", "interleaved", "by_element"})));
    if (const auto& all = strides_)
      check(semtune_operator_set_strides(op, array, (*all)[0], (*all)[1], (*all)[2]));
    if (stored_) check(semtune_operator_set_stored(op, array, keyword(*stored_, {"f64", "f32"})));
    if (lx_) check(semtune_operator_set_lx(op, array, *lx_));
    if (numbering_) check(semtune_operator_set_numbering(op, array, numbering_->get()));
  }

  std::optional<int> components_, lx_;
  std::optional<Layout> layout_;
  std::optional<std::array<std::int64_t, 3>> strides_;
  std::optional<Precision> stored_;
  std::optional<Numbering> numbering_;
};

enum class Terms : std::uint8_t {
  direct = SEMTUNE_DIRECT,
  flux = SEMTUNE_FLUX,
  flux_and_direct = SEMTUNE_FLUX_AND_DIRECT,
  in_place = SEMTUNE_IN_PLACE,
  sum = SEMTUNE_SUM,
  min = SEMTUNE_MIN,
  max = SEMTUNE_MAX,
  to_nodes = SEMTUNE_TO_NODES,
  at_points = SEMTUNE_AT_POINTS
};

constexpr Terms operator|(Terms one, Terms other) {
  return static_cast<Terms>(static_cast<unsigned>(one) | static_cast<unsigned>(other));
}

// Describes an element operator or a vector kernel of your own. Declare its arrays in the order of
// its function's parameters.
class Operator {
 public:
  Operator(const std::string& name, const std::string& source, int flags = 0) {
    semtune_operator* created = nullptr;
    detail::check(semtune_operator_create(name.c_str(), source.c_str(), flags, &created));
    handle_.reset(created);
  }

  Operator(const Operator& other) {
    semtune_operator* created = nullptr;
    detail::check(semtune_operator_copy(other.get(), &created));
    handle_.reset(created);
  }
  Operator(Operator&&) noexcept = default;
  Operator& operator=(Operator other) noexcept {
    handle_.swap(other.handle_);
    return *this;
  }
  ~Operator() = default;

  Operator& output(const std::string& name, Terms terms, const Storage& storage = {}) {
    return add(name, storage, [&](semtune_operator* op) {
      return semtune_operator_add_output(op, name.c_str(), static_cast<int>(terms));
    });
  }
  Operator& field(const std::string& name, const Storage& storage = {}) {
    return input(name, SEMTUNE_FIELD, 1, storage);
  }
  Operator& per_point(const std::string& name, const Storage& storage = {}) {
    return input(name, SEMTUNE_PER_POINT, 1, storage);
  }
  Operator& per_element(const std::string& name, int values = 1) {
    return input(name, SEMTUNE_PER_ELEMENT, values);
  }
  Operator& uniform(const std::string& name, int values = 1) {
    return input(name, SEMTUNE_UNIFORM, values);
  }
  Operator& host_scalar(const std::string& name) { return input(name, SEMTUNE_HOST_SCALAR, 1); }
  Operator& result(const std::string& name) { return input(name, SEMTUNE_RESULT, 1); }
  Operator& per_node(const std::string& name, const Storage& storage = {}) {
    return input(name, SEMTUNE_PER_NODE, 1, storage);
  }
  Operator& summed(const std::string& name, const Storage& storage = {}) {
    return input(name, SEMTUNE_SUMMED, 1, storage);
  }
  // `apply` takes a pointer to such a struct, on the host.
  template <class Struct>
  Operator& constants(const std::string& name, const Struct& example) {
    static_assert(std::is_class_v<Struct> && std::is_trivially_copyable_v<Struct>,
                  "constants are a plain struct");
    detail::check(semtune_operator_add_constants(get(), name.c_str(), &example, sizeof(Struct)));
    return *this;
  }
  Operator& sample(const std::string& array, const std::vector<double>& values) {
    detail::check(semtune_operator_set_sample(get(), array.c_str(), values.data(),
                                              static_cast<std::int64_t>(values.size())));
    return *this;
  }
  // The values are those of some elements, with the components interleaved.
  Operator& gathered_sample(const std::string& array, const std::vector<double>& values) {
    detail::check(semtune_operator_set_gathered_sample(get(), array.c_str(), values.data(),
                                                       static_cast<std::int64_t>(values.size())));
    return *this;
  }
  Operator& range(const std::string& input, double least, double most) {
    detail::check(semtune_operator_set_range(get(), input.c_str(), least, most));
    return *this;
  }
  Operator& tolerance(double relative) {
    detail::check(semtune_operator_set_tolerance(get(), relative));
    return *this;
  }
  Operator& reference(semtune_reference function, void* user_data = nullptr) {
    detail::check(semtune_operator_set_reference(get(), function, user_data));
    return *this;
  }

  [[nodiscard]] semtune_operator* get() const noexcept { return handle_.get(); }

 private:
  Operator& input(const std::string& name, semtune_input_kind kind, int values,
                  const Storage& storage = {}) {
    return add(name, storage, [&](semtune_operator* op) {
      return semtune_operator_add_input(op, name.c_str(), kind, values);
    });
  }

  // It works on a copy, so that an array whose storage is refused is not left half declared.
  template <class Declare>
  Operator& add(const std::string& name, const Storage& storage, const Declare& declare) {
    if (storage.is_usual()) {
      detail::check(declare(get()));
      return *this;
    }
    Operator changed(*this);
    detail::check(declare(changed.get()));
    storage.apply_to(changed.get(), name.c_str());
    return *this = std::move(changed);
  }

  std::unique_ptr<semtune_operator, void (*)(semtune_operator*)> handle_{nullptr,
                                                                         semtune_operator_destroy};
};

// Holds the options of a call. Those that are not set come from the environment.
class Options {
 public:
  Options() {
    semtune_options* created = nullptr;
    detail::check(semtune_options_create(&created));
    handle_.reset(created);
  }

  Options(const Options& other) : Options() {
    detail::check(semtune_options_assign(get(), other.get()));
  }
  Options(Options&&) noexcept = default;
  Options& operator=(Options other) noexcept {
    handle_.swap(other.handle_);
    return *this;
  }
  ~Options() = default;

  Options& set(const std::string& name, const std::string& value) {
    detail::check(semtune_options_set(get(), name.c_str(), value.c_str()));
    return *this;
  }

  // The value that the option has, from what was set, the environment or the default.
  [[nodiscard]] std::string value(const std::string& name) const {
    std::size_t length = 0;
    detail::check(semtune_options_get(get(), name.c_str(), nullptr, 0, &length));
    std::string text(length + 1, '\0');
    detail::check(semtune_options_get(get(), name.c_str(), text.data(), text.size(), &length));
    text.resize(length);
    return text;
  }

  Options& op(const std::string& name) { return set("operator", name); }
  Options& op(const Operator& own) {
    detail::check(semtune_options_set_operator(get(), own.get()));
    return *this;
  }
  Options& numbering(const Numbering& joined) {
    detail::check(semtune_options_set_numbering(get(), joined.get()));
    return *this;
  }
  Options& shared_nodes(const std::vector<std::int64_t>& ids) {
    detail::check(
        semtune_options_set_shared_nodes(get(), static_cast<std::int64_t>(ids.size()), ids.data()));
    return *this;
  }
  Options& interrupt(semtune_interrupt should_stop, void* user_data = nullptr) {
    detail::check(semtune_options_set_interrupt(get(), should_stop, user_data));
    return *this;
  }
  Options& element_list(bool on) { return set("element_list", on ? "on" : "off"); }
  Options& cluster(int width) { return set("cluster", std::to_string(width)); }
  Options& elements(std::int64_t count) { return set("elements", std::to_string(count)); }
  Options& strategy(const std::string& pin) { return set("strategy", pin); }
  Options& cache_dir(const std::string& folder) { return set("cache_dir", folder); }
  Options& cache_path(const std::string& folders) { return set("cache_path", folders); }
  Options& record(const std::string& folder) { return set("record", folder); }
  Options& memory_limit(std::size_t bytes) { return set("memory_limit", std::to_string(bytes)); }
  Options& time_limit(std::chrono::milliseconds time) {
    return set("time_limit", std::to_string(time.count()) + "ms");
  }
  Options& budget(int evaluations) { return set("budget", std::to_string(evaluations)); }
  Options& budget(std::chrono::milliseconds time) {
    return set("budget", std::to_string(time.count()) + "ms");
  }
  Options& reproducible(bool on) { return set("reproducible", on ? "on" : "off"); }
  // The word "off" would count as true.
  Options& element_list(const char*) = delete;
  Options& reproducible(const char*) = delete;
  Options& basis(Basis value) { return set("basis", detail::keyword(value)); }
  Options& lxd(int points) { return set("lxd", std::to_string(points)); }
  Options& dim(int directions) { return set("dim", std::to_string(directions)); }
  Options& include_path(const std::string& folders) { return set("include_path", folders); }
  Options& assemble(Assemble value) {
    return set("assemble", detail::keyword(value, {"none", "diagonal", "point_blocks"}));
  }
  Options& quadrature(Basis value) { return set("quadrature", detail::keyword(value)); }
  Options& precision(Precision value) {
    return set("precision", detail::keyword(value, {"f64", "f32"}));
  }
  Options& backend(Backend value) {
    return set("backend", detail::keyword(value, {"auto", "hip", "cuda", "cpu"}));
  }
  Options& mode(Mode value) {
    return set("mode", detail::keyword(value, {"auto", "load-only", "retune", "no-tune"}));
  }
  Options& effort(Effort value) {
    return set("effort", detail::keyword(value, {"normal", "quick", "exhaustive"}));
  }
  Options& log(LogLevel value) {
    return set("log", detail::keyword(value, {"warn", "off", "info", "debug"}));
  }

  // The caller's own basis. Its nodes may be empty, unless the operator needs them.
  Options& basis(const BasisData& own) {
    const std::size_t lx = own.weights.size();
    if (own.derivative.size() != lx * lx || (!own.nodes.empty() && own.nodes.size() != lx)) {
      throw Error(SEMTUNE_BAD_ARGUMENT, "a basis has lx weights, lx*lx derivatives and lx nodes");
    }
    detail::check(semtune_options_set_basis(get(), static_cast<int>(lx), own.derivative.data(),
                                            own.weights.data(),
                                            own.nodes.empty() ? nullptr : own.nodes.data()));
    return *this;
  }

  // The caller's own interpolation. matrix[q + lxd*l] is polynomial l at point q.
  Options& interpolation(int lx, int lxd, const std::vector<double>& matrix) {
    if (matrix.size() != static_cast<std::size_t>(lx) * static_cast<std::size_t>(lxd))
      throw Error(SEMTUNE_BAD_ARGUMENT, "an interpolation has lx*lxd values");
    detail::check(semtune_options_set_interpolation(get(), lx, lxd, matrix.data()));
    return *this;
  }

  [[nodiscard]] semtune_options* get() const noexcept { return handle_.get(); }

 private:
  std::unique_ptr<semtune_options, void (*)(semtune_options*)> handle_{nullptr,
                                                                       semtune_options_destroy};
};

// Sends a message as semtune's own go. One at the level `off` goes nowhere.
inline void log(const Options& options, LogLevel level, const std::string& message) {
  if (level == LogLevel::off) return;
  semtune_log_level number = SEMTUNE_LOG_WARN;
  if (level == LogLevel::info) number = SEMTUNE_LOG_INFO;
  if (level == LogLevel::debug) number = SEMTUNE_LOG_DEBUG;
  detail::check(semtune_log(options.get(), number, message.c_str()));
}

// Gives access to the memory and the streams of a back end's current device. Copies share it.
class Device {
 public:
  explicit Device(const Options& options = {}) {
    semtune_device* opened = nullptr;
    detail::check(semtune_device_open(options.get(), &opened));
    handle_.reset(opened, semtune_device_destroy);
    backend_ = detail::backend_named(semtune_device_backend(opened));
  }

  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] int wave_size() const { return semtune_device_wave_size(get()); }

  // The memory frees itself, and keeps the device alive until then.
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes,
                                               Place place = Place::device) const {
    void* memory = nullptr;
    detail::check(semtune_device_allocate(get(), bytes, static_cast<int>(place), &memory));
    return {memory, [device = handle_](void* owned) { semtune_device_free(device.get(), owned); }};
  }

  // These two are done once the stream is synchronised.
  void copy(void* to, const void* from, std::size_t bytes, Direction direction,
            void* stream = nullptr) const {
    detail::check(semtune_device_copy(get(), to, from, bytes, static_cast<int>(direction), stream));
  }
  void fill(void* memory, std::uint8_t byte, std::size_t bytes, void* stream = nullptr) const {
    detail::check(semtune_device_fill(get(), memory, byte, bytes, stream));
  }

  void synchronize(void* stream = nullptr) const {
    detail::check(semtune_device_synchronize(get(), stream));
  }

  // It tells an allocation from an earlier one at its address, and is 0 if that is not known.
  [[nodiscard]] std::uint64_t allocation_id(const void* memory) const {
    return semtune_device_allocation_id(get(), memory);
  }

  [[nodiscard]] const semtune_device* get() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<semtune_device> handle_;
  Backend backend_ = Backend::automatic;
};

template <class T>
class Array;

// Refers to an array that is given to Plan::apply, with as much as is known of it.
template <class Void>
struct Argument {
  // It takes a pointer, or a built-in array or a pointer to a struct, whose size is known.
  template <class T, class = std::enable_if_t<std::is_pointer_v<std::decay_t<T>> &&
                                              std::is_convertible_v<std::decay_t<T>, Void*>>>
  Argument(T&& values)
      : pointer(static_cast<Void*>(values)),
        type(detail::type_of<std::remove_pointer_t<std::decay_t<T>>>()) {
    using Given = std::remove_reference_t<T>;
    using Value = std::remove_pointer_t<Given>;
    if constexpr (std::extent_v<Given> > 0) bytes = sizeof(Given);
    if constexpr (std::is_class_v<Value>) bytes = sizeof(Value);
  }
  template <class T>
  Argument(Array<T>& array) : Argument(array.data(), array) {}
  template <class T>
  Argument(const Array<T>& array) : Argument(array.data(), array) {}

  Void* pointer;
  detail::Type type;
  std::size_t bytes = SEMTUNE_UNKNOWN_SIZE;
  Backend backend = Backend::automatic;

 private:
  template <class T>
  Argument(Void* values, const Array<T>& array)
      : pointer(values),
        type(detail::type_of<T>()),
        bytes(array.size() * sizeof(T)),
        backend(array.backend()) {}
};

// Holds a tuned kernel. Copies share it.
class Plan {
 public:
  // Takes the handle over.
  explicit Plan(semtune_plan* handle)
      : handle_(handle, semtune_plan_destroy),
        single_(text(semtune_plan_precision(handle)) == "f32"),
        backend_(detail::backend_named(backend())),
        output_types_(types_by(semtune_plan_output_type)),
        input_types_(types_by(semtune_plan_input_type)) {}

  // It refuses an array of another type, and an Array that is too short or of another back end.
  void apply(std::int64_t elements, std::initializer_list<Argument<void>> outputs,
             std::initializer_list<Argument<const void>> inputs, void* stream = nullptr) const {
    const auto out = checked(outputs, "output", output_types_);
    const auto in = checked(inputs, "input", input_types_);
    detail::check(semtune_apply_sized(get(), elements, out.pointers.data(), out.bytes.data(),
                                      static_cast<int>(outputs.size()), in.pointers.data(),
                                      in.bytes.data(), static_cast<int>(inputs.size()), stream));
  }

  void synchronize(void* stream = nullptr) const {
    detail::check(semtune_synchronize(get(), stream));
  }

  [[nodiscard]] std::string exported() const {
    const void* bytes = nullptr;
    std::size_t size = 0;
    detail::check(semtune_plan_export(get(), &bytes, &size));
    return {static_cast<const char*>(bytes), size};
  }

  [[nodiscard]] std::string json() const { return text(semtune_plan_json(get())); }
  [[nodiscard]] std::string backend() const { return text(semtune_plan_backend(get())); }
  [[nodiscard]] std::string strategy() const { return text(semtune_plan_strategy(get())); }
  [[nodiscard]] Precision precision() const { return single_ ? Precision::f32 : Precision::f64; }
  [[nodiscard]] std::size_t workspace_bytes() const { return semtune_plan_workspace_bytes(get()); }
  [[nodiscard]] const semtune_plan* get() const noexcept { return handle_.get(); }

 private:
  static constexpr std::size_t max_arrays = 32;

  static std::string text(const char* value) { return value != nullptr ? value : ""; }

  using Types = std::array<detail::Type, max_arrays>;

  [[nodiscard]] Types types_by(const char* (*type_of)(const semtune_plan*, int)) const {
    using detail::Type;
    Types types{};
    for (std::size_t n = 0; n < max_arrays; ++n) {
      const std::string name = text(type_of(get(), static_cast<int>(n)));
      for (const Type type : {Type::f64, Type::f32, Type::int32, Type::byte}) {
        if (name == detail::name_of(type)) types[n] = type;
      }
      if (name == "pointer") types[n] = single_ ? Type::f32_pointer : Type::f64_pointer;
    }
    return types;
  }

  // The JSON is written without spaces, and an array's name is an identifier.
  [[noreturn]] void refuse(const std::string& role, std::size_t n, const std::string& fault) const {
    const std::string all = json();
    std::size_t start = all.find('[', all.find('"' + role + "s\":[")) + 2;
    for (std::size_t passed = 0; passed < n; ++passed) start = all.find(',', start) + 2;
    throw Error(SEMTUNE_BAD_ARGUMENT, role + ' ' + std::to_string(n) + ' ' + fault + " for " +
                                          all.substr(start, all.find('"', start) - start));
  }

  // Clearing all of these would slow every call.
  template <class Void>
  struct Lists {
    std::array<Void*, max_arrays> pointers;
    std::array<std::size_t, max_arrays> bytes;
  };

  template <class Void>
  Lists<Void> checked(std::initializer_list<Argument<Void>> arguments, const char* role,
                      const Types& wanted) const {
    Lists<Void> lists;
    // A compiler would warn of an empty list that has no value set.
    lists.pointers[0] = nullptr;
    lists.bytes[0] = 0;
    std::size_t n = 0;
    for (const auto& argument : arguments) {
      if (n == max_arrays) break;  // semtune_apply refuses the count
      if (!detail::suits(argument.type, wanted[n])) {
        refuse(role, n,
               "holds " + detail::name_of(argument.type) + ", but the plan takes " +
                   detail::name_of(wanted[n]));
      }
      // A workspace is never touched, and has the type of no other output but that of xor.
      const bool is_used =
          wanted[n] != detail::Type::unknown &&
          (wanted[n] != detail::Type::byte || output_types_[0] == detail::Type::byte);
      if (is_used && argument.backend != Backend::automatic && argument.backend != backend_)
        refuse(role, n,
               "is an Array of another back end, but the plan takes " + backend() + " memory");
      lists.pointers[n] = argument.pointer;
      lists.bytes[n++] = argument.bytes;
    }
    return lists;
  }

  template <class T>
  friend class Array;

  std::shared_ptr<semtune_plan> handle_;
  bool single_;
  Backend backend_;
  Types output_types_;
  Types input_types_;
};

inline Plan tune_or_load(int lx, const Options& options = {}) {
  semtune_plan* plan = nullptr;
  detail::check(semtune_tune_or_load(lx, options.get(), &plan));
  return Plan(plan);
}

inline Plan import_plan(std::string_view bytes, const Options& options = {}) {
  semtune_plan* plan = nullptr;
  detail::check(semtune_plan_import(bytes.data(), bytes.size(), options.get(), &plan));
  return Plan(plan);
}

// Owns values in the memory of a plan's back end.
template <class T>
class Array {
 public:
  Array(Plan plan, const std::vector<T>& values)
      : memory_(nullptr, Free{std::move(plan)}), size_(values.size()) {
    void* allocated = nullptr;
    detail::check(semtune_allocate(handle(), size_ * sizeof(T), &allocated));
    memory_.reset(static_cast<T*>(allocated));
    assign(values);
  }
  Array(Plan plan, std::initializer_list<T> values)
      : Array(std::move(plan), std::vector<T>(values)) {}
  Array(Plan plan, std::size_t size, T value = {})
      : Array(std::move(plan), std::vector<T>(size, value)) {}
  // Array(plan, 2.0) would hold two zeros. Array(plan, {2.0}) holds that one value.
  template <class Real, class = std::enable_if_t<std::is_floating_point_v<Real>>>
  Array(Plan plan, Real size, T value = {}) = delete;

  void assign(const std::vector<T>& values) {
    if (values.size() != size_) throw Error(SEMTUNE_BAD_ARGUMENT, "the sizes differ");
    detail::check(semtune_copy_to_device(handle(), data(), values.data(), size_ * sizeof(T)));
  }

  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size_);
    detail::check(semtune_copy_to_host(handle(), values.data(), data(), size_ * sizeof(T)));
    return values;
  }

  [[nodiscard]] T* data() noexcept { return memory_.get(); }
  [[nodiscard]] const T* data() const noexcept { return memory_.get(); }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] Backend backend() const noexcept { return memory_.get_deleter().plan.backend_; }

 private:
  // Frees the memory, and keeps its plan alive until then.
  struct Free {
    Plan plan;
    void operator()(T* memory) const noexcept { semtune_free(plan.get(), memory); }
  };

  [[nodiscard]] const semtune_plan* handle() const { return memory_.get_deleter().plan.get(); }

  std::unique_ptr<T, Free> memory_;
  std::size_t size_;
};

}  // namespace semtune

#endif
