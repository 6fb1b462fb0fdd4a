// What the parts of a time step work with.
#pragma once

#include <typeindex>

#include "common/device_buffer.hpp"
#include "neko/step/fortran.hpp"

namespace semtune::neko {

inline std::int64_t points_of(const Space& space) { return points_in(space.elements, space.lx); }

// Puts the operation's geometry after the inputs, as arrays or as constants, and gives the kernel
// that takes it so.
Kernel add_geometry(Kernel kernel, const Space& space, Inputs& inputs);

// Launches kernels on Neko's main stream, and owns the work arrays. One thread uses it at a time.
class Step {
 public:
  // Conjugate gradients takes the most: three for each system, and two more.
  static constexpr int work_arrays = 11;

  Step(Adapter& adapter, Backend backend, const Callbacks& callbacks, void* const* stream);

  [[nodiscard]] const Device& device() const { return adapter_->device(); }
  [[nodiscard]] Precision precision() const { return adapter_->precision(); }
  [[nodiscard]] const Callbacks& neko() const { return callbacks_; }
  [[nodiscard]] void* stream() const { return is_aside_ ? callbacks_.second_stream : *stream_; }
  [[nodiscard]] ArrayAccess access() const { return adapter_->access(stream()); }
  [[nodiscard]] Joiner joiner() const { return {*adapter_, backend_, stream()}; }
  [[nodiscard]] Request request_for(const Kernel& kernel, const Space& space) const {
    return adapter_->request_for(kernel, space.elements);
  }

  [[nodiscard]] const Plan& plan_of(const Kernel& kernel, const Space& space) const {
    return adapter_->plan_of(kernel, space.elements);
  }

  void launch(const Plan& plan, std::int64_t count, const Outputs& outputs,
              const Inputs& inputs) const;
  void apply(const Kernel& kernel, const Space& space, const Outputs& outputs,
             const Inputs& inputs) const;
  void apply(const Operation& op, const Space& space, const Outputs& outputs,
             const Inputs& inputs) const {
    apply({&op, space.lx}, space, outputs, inputs);
  }

  void apply_with_geometry(Kernel kernel, const Space& space, const Outputs& outputs,
                           Inputs inputs) const;
  void apply_with_geometry(const Operation& op, const Space& space, const Outputs& outputs,
                           Inputs inputs) const {
    apply_with_geometry({&op, space.lx}, space, outputs, std::move(inputs));
  }

  // Applies the pressure's operator to one field.
  void apply_stiffness(const Space& space, const Uniform& uniform, void* result,
                       const void* field) const {
    apply_with_geometry(kernels::stiffness, space, {result}, {field, &uniform.h1});
  }

  // Work that is put aside runs on Neko's second stream, beside that on the main one. It comes
  // after all that was launched before `split`, and before all that follows `merge`.
  void split() const { callbacks_.follow(callbacks_.second_stream, *stream_); }
  void put_aside(const std::function<void()>& work);
  void merge() const { callbacks_.follow(*stream_, callbacks_.second_stream); }

  // Adds up the copies of each node, over all ranks. Unlike Neko's own gather-scatter, it waits for
  // the device only where MPI needs that.
  void join(const Space& space, const Outputs& arrays) const;
  // Does so only for the nodes that ranks share.
  void join_shared(
      const Space& space, void* array,
      const std::function<void()>& while_they_travel = [] {}) const;

  void mask(void* conditions, void* array) const {
    if (conditions != nullptr) callbacks_.mask(conditions, array);
  }
  void clear(const Space& space, void* array) const {
    count_passes(space, 1);
    device().fill(array, 0, bytes_of(space), stream());
  }
  void copy(const Space& space, void* to, const void* from) const {
    count_passes(space, 2);
    device().copy(to, from, bytes_of(space), Direction::within_device, stream());
  }

  // The array keeps its values only while no larger one of that number is asked for.
  void* work_array(int number, std::int64_t values) {
    return buffers_.at(number).with_room_for(values * real_bytes(precision()), stream());
  }

  // Gives the step's one object of this type, which is made at the first call.
  template <class State>
  State& state() {
    std::shared_ptr<void>& kept = states_[typeid(State)];
    if (!kept) kept = std::make_shared<State>(*this);
    return *static_cast<State*>(kept.get());
  }

  [[nodiscard]] bool has_other_ranks() const { return callbacks_.sum_over_ranks != nullptr; }
  [[nodiscard]] bool sums_pass_through_host() const {
    return has_other_ranks() && callbacks_.mpi_takes_device_memory == 0;
  }

  // Replaces doubles on the device by their sums over any other ranks. If those pass through the
  // host, `on_host` has them too.
  void sum_over_ranks(void* on_device, void* on_host, std::size_t bytes) const;

  // Waits for doubles on the device, unless their sum over the ranks has brought them to the host.
  void bring_to_host(const void* on_device, void* on_host, std::size_t bytes) const;

 private:
  [[nodiscard]] bool exchanges_nodes() const { return callbacks_.send != nullptr; }
  [[nodiscard]] std::size_t bytes_of(const Space& space) const {
    return points_of(space) * real_bytes(precision());
  }
  void count_passes(const Space& space, double passes) const {
    adapter_->phases().count_bytes(passes * static_cast<double>(bytes_of(space)));
  }

  Adapter* adapter_;
  Backend backend_;
  Callbacks callbacks_;
  void* const* stream_;
  bool is_aside_ = false;
  std::vector<DeviceBuffer> buffers_;
  std::map<std::type_index, std::shared_ptr<void>> states_;
};

// Has plain numbers on the device, and as many in memory of the host that the device can reach.
template <class Numbers>
class Scalars {
 public:
  explicit Scalars(const Step& step)
      : on_device_(step.device().allocate(sizeof(Numbers))),
        on_host_(step.device().allocate(sizeof(Numbers), Place::host)) {
    step.device().fill(on_device_.get(), 0, sizeof(Numbers), step.stream());
    on_host() = {};
  }

  // The host only takes addresses in it.
  [[nodiscard]] Numbers& on_device() const { return *static_cast<Numbers*>(on_device_.get()); }
  [[nodiscard]] Numbers& on_host() const { return *static_cast<Numbers*>(on_host_.get()); }

 private:
  std::shared_ptr<void> on_device_;
  std::shared_ptr<void> on_host_;
};

}  // namespace semtune::neko
