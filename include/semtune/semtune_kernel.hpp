// Tunes and launches a HIP or CUDA kernel of your own, from C++17.
#ifndef SEMTUNE_SEMTUNE_KERNEL_HPP
#define SEMTUNE_SEMTUNE_KERNEL_HPP

#include <cstring>
#include <limits>
#include <semtune/semtune.hpp>

namespace semtune {

// Refers to an array on the device, or holds a number, or refers to a struct on the host.
class KernelArgument {
 public:
  template <class T>
  KernelArgument(const Array<T>& array)
      : pointer_(array.data()),
        bytes_(array.size() * sizeof(T)),
        type_(array_of<T>()),
        is_array_(true) {}
  template <class T>
  KernelArgument(T* array)
      : pointer_(array), type_(array_of<std::remove_const_t<T>>()), is_array_(true) {}
  // A number is converted to the type that the kernel takes, unless that would change an integer.
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  KernelArgument(T number) : number_(number) {}
  template <class T, std::enable_if_t<std::is_class_v<T>, int> = 0>
  KernelArgument(const T& constants) : pointer_(&constants), bytes_(sizeof(T)), type_("struct") {
    static_assert(std::is_trivially_copyable_v<T>,
                  "pass a plain struct, a semtune::Array, or an address on the device");
  }

 private:
  friend class KernelPlan;

  // Nothing is known of what a void* or a pointer to a vector type points to.
  template <class T>
  static constexpr const char* array_of() {
    if constexpr (std::is_floating_point_v<T>) {
      return sizeof(T) == 4 ? "f32*" : "f64*";
    } else if constexpr (std::is_integral_v<T>) {
      constexpr std::array names{"int8*", "int16*", "", "int32*", "", "", "", "int64*"};
      return names[sizeof(T) - 1];
    } else {
      return "";
    }
  }

  template <class T>
  bool store_as(void* place, std::size_t& bytes) const {
    const long double number = number_.value_or(0);
    using Limits = std::numeric_limits<T>;
    if (std::is_integral_v<T> && !(number >= Limits::lowest() && number <= Limits::max()))
      return false;
    const auto value = static_cast<T>(number);
    std::memcpy(place, &value, bytes = sizeof(T));
    return std::is_floating_point_v<T> || value == number;
  }

  bool store_number(std::string_view type, void* place, std::size_t& bytes) const {
    if (type == "f32") return store_as<float>(place, bytes);
    if (type == "f64") return store_as<double>(place, bytes);
    if (type == "int32") return store_as<std::int32_t>(place, bytes);
    if (type == "int64") return store_as<std::int64_t>(place, bytes);
    if (type == "uint32") return store_as<std::uint32_t>(place, bytes);
    if (type == "uint64") return store_as<std::uint64_t>(place, bytes);
    if (type == "int16") return store_as<std::int16_t>(place, bytes);
    if (type == "uint16") return store_as<std::uint16_t>(place, bytes);
    if (type == "int8") return store_as<std::int8_t>(place, bytes);
    return type == "uint8" && store_as<std::uint8_t>(place, bytes);
  }

  [[nodiscard]] bool suits(std::string_view type) const {
    if (type.front() == 'u') type.remove_prefix(1);
    return type == type_ ||
           (is_array_ && type.back() == '*' && (type_.empty() || type == "struct*"));
  }

  const void* pointer_ = nullptr;
  std::size_t bytes_ = SEMTUNE_UNKNOWN_SIZE;
  std::string_view type_;
  bool is_array_ = false;
  std::optional<long double> number_;
};

// Holds a tuned kernel of your own. Copies share it.
class KernelPlan : public Plan {
 public:
  // The plan may also come from import_plan, or from a call for MPI.
  explicit KernelPlan(Plan plan) : Plan(std::move(plan)) {}

  // With no sizes, it takes those of the plan. It refuses an argument of another type, and an Array
  // that is too short.
  void launch(std::initializer_list<std::int64_t> sizes,
              std::initializer_list<KernelArgument> arguments, void* stream = nullptr) const {
    constexpr std::size_t most = 64;
    std::array<const void*, most> pointers{};
    std::array<std::size_t, most> bytes{};
    std::array<std::int64_t, most> numbers{};
    const int count = static_cast<int>(arguments.size());
    // The library says so if the count is wrong.
    const bool has_count = semtune_plan_argument_type(get(), count) == nullptr;
    for (int n = 0;
         has_count && n < count && semtune_plan_argument_type(get(), count - 1) != nullptr; ++n) {
      const KernelArgument& argument = arguments.begin()[n];
      const char* type = semtune_plan_argument_type(get(), n);
      pointers.at(n) = argument.number_ ? &numbers.at(n) : argument.pointer_;
      bytes.at(n) = argument.bytes_;
      if (argument.number_ ? !argument.store_number(type, &numbers.at(n), bytes.at(n))
                           : !argument.suits(type))
        throw Error(SEMTUNE_BAD_ARGUMENT, "argument " + std::to_string(n) +
                                              " does not suit the type " + type +
                                              ", which the kernel takes");
    }
    detail::check(semtune_launch_sized(get(), sizes.begin(), static_cast<int>(sizes.size()),
                                       pointers.data(), bytes.data(), count, stream));
  }
};

// Holds a kernel's description, with its source.
class Kernel {
 public:
  // It takes the path of a JSON file, or the JSON itself.
  explicit Kernel(const std::string& description) {
    semtune_kernel* created = nullptr;
    detail::check(semtune_kernel_create(description.c_str(), &created));
    handle_.reset(created);
  }

  // The values of an array, or of one scalar or struct, in the argument's own type.
  template <class T>
  Kernel& sample(const std::string& argument, const std::vector<T>& values) {
    detail::check(semtune_kernel_set_sample(get(), argument.c_str(), values.data(),
                                            values.size() * sizeof(T)));
    return *this;
  }

  Kernel& reference(semtune_kernel_reference function, void* user_data = nullptr) {
    detail::check(semtune_kernel_set_reference(get(), function, user_data));
    return *this;
  }

  // Gives the options with this kernel in them, for import_plan or a call for MPI.
  [[nodiscard]] Options options(const std::vector<std::int64_t>& sizes, Options others = {}) const {
    detail::check(semtune_options_set_kernel(others.get(), get(), sizes.data(),
                                             static_cast<int>(sizes.size())));
    return others;
  }

  [[nodiscard]] KernelPlan tune_or_load(const std::vector<std::int64_t>& sizes,
                                        const Options& others = {}) const {
    return KernelPlan(semtune::tune_or_load(0, options(sizes, others)));
  }

  [[nodiscard]] std::string json() const { return semtune_kernel_json(get()); }
  [[nodiscard]] semtune_kernel* get() const noexcept { return handle_.get(); }

 private:
  std::unique_ptr<semtune_kernel, void (*)(semtune_kernel*)> handle_{nullptr,
                                                                     semtune_kernel_destroy};
};

}  // namespace semtune

#endif
