#include "api/boundary.hpp"
#include "kinds/raw/loaded.hpp"

using namespace semtune::core;

// Stands behind the C handle of that name.
struct semtune_kernel {
  KernelDescription description;
  std::string json;
};

namespace {

template <class Item>
std::span<Item> given_list(Item* items, int count, const char* name) {
  if (count < 0) fail(SEMTUNE_BAD_ARGUMENT, "n_{} is {}", name, count);
  return {count > 0 ? required(items, name) : items, static_cast<std::size_t>(count)};
}

void set_kernel(Options& options, const semtune_kernel* kernel, const int64_t* sizes, int n_sizes) {
  const KernelDescription& description = required(kernel, "kernel")->description;
  if (const std::span given = given_list(sizes, n_sizes, "sizes"); !given.empty()) {
    require_all_sizes(description, given.size());
    options.set("sizes", sizes_text(description, given));
  }
  options.own.kernel = std::make_shared<const KernelDescription>(description);
}

}  // namespace

semtune_status semtune_kernel_create(const char* description, semtune_kernel** kernel) {
  return guarded([&] {
    required(kernel, "kernel");
    KernelDescription read = read_kernel(required(description, "description"));
    std::string json = json_text(
        {{"name", read.name}, {"sizes", read.sizes}, {"arguments", read.callers_arguments_json()}});
    *kernel = new semtune_kernel{std::move(read), std::move(json)};
  });
}

void semtune_kernel_destroy(semtune_kernel* kernel) { delete kernel; }

const char* semtune_kernel_json(const semtune_kernel* kernel) {
  return kernel != nullptr ? kernel->json.c_str() : nullptr;
}

semtune_status semtune_kernel_set_sample(semtune_kernel* kernel, const char* argument,
                                         const void* values, size_t bytes) {
  return guarded([&] {
    if (bytes > max_sample_bytes)
      fail(SEMTUNE_BAD_ARGUMENT, "the sample is longer than {} bytes", max_sample_bytes);
    required(kernel, "kernel")
        ->description.set_sample(trim(required(argument, "argument")),
                                 {static_cast<const char*>(required(values, "values")), bytes});
  });
}

semtune_status semtune_kernel_set_reference(semtune_kernel* kernel,
                                            semtune_kernel_reference reference, void* user_data) {
  return guarded([&] {
    HostReference& function = required(kernel, "kernel")->description.host_reference;
    function = nullptr;
    if (reference == nullptr) return;
    function = [=](const int64_t* sizes, void* const* arguments, const size_t* bytes) {
      return reference(sizes, arguments, bytes, user_data) == 0;
    };
  });
}

semtune_status semtune_options_set_kernel(semtune_options* options, const semtune_kernel* kernel,
                                          const int64_t* sizes, int n_sizes) {
  return guarded(
      [&] { set_kernel(required(options, "options")->options, kernel, sizes, n_sizes); });
}

semtune_status semtune_kernel_tune_or_load(const semtune_kernel* kernel, const int64_t* sizes,
                                           int n_sizes, const semtune_options* options,
                                           semtune_plan** plan) {
  std::optional<semtune_options> with_kernel;
  const semtune_status status = guarded([&] {
    set_kernel(with_kernel.emplace(options != nullptr ? *options : semtune_options()).options,
               kernel, sizes, n_sizes);
  });
  return with_kernel && status == SEMTUNE_SUCCESS ? semtune_tune_or_load(0, &*with_kernel, plan)
                                                  : status;
}

semtune_status semtune_launch(const semtune_plan* plan, const int64_t* sizes, int n_sizes,
                              const void* const* arguments, int n_arguments, void* stream) {
  return semtune_launch_sized(plan, sizes, n_sizes, arguments, nullptr, n_arguments, stream);
}

semtune_status semtune_launch_sized(const semtune_plan* plan, const int64_t* sizes, int n_sizes,
                                    const void* const* arguments, const size_t* bytes,
                                    int n_arguments, void* stream) {
  return status_of([&] {
    const RawKernel& kernel = required(plan, "plan")->plan.raw_kernel();
    const bool takes_plans = n_sizes == 0;
    kernel.launch(
        takes_plans ? std::span(plan->plan.raw_sizes()) : given_list(sizes, n_sizes, "sizes"),
        given_list(const_cast<void* const*>(arguments), n_arguments, "arguments"),
        {bytes, takes_plans && !plan->plan.raw_sizes().empty()}, stream);
  });
}

const char* semtune_plan_argument_type(const semtune_plan* plan, int n) {
  if (plan == nullptr || !plan->plan.is_raw()) return nullptr;
  const Words& types = plan->plan.raw_kernel().argument_types();
  return n >= 0 && n < std::ssize(types) ? types[n].c_str() : nullptr;
}
