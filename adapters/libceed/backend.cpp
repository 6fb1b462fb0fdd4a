// Registers the resources, and has the functions that libCEED calls.
#include <semtune/semtune_ceed.h>

#include <algorithm>

#include "libceed/folders.hpp"
#include "libceed/guarded.hpp"
#include "libceed/outputs.hpp"
#include "libceed/restrictions.hpp"
#include "libceed/served_operator.hpp"

namespace semtune::ceed {
namespace {

Ceed ceed_of(CeedOperator op) { return borrow(CeedOperatorGetCeed, op, CeedDestroy); }

ServedOperator* served_if_used(CeedOperator op) {
  ServedOperator* served = nullptr;
  call(CeedOperatorGetData(op, static_cast<void*>(&served)));
  return served;
}

template <Use use>
int apply_single(CeedOperator op, CeedVector in, CeedVector out, CeedRequest* request) {
  return guarded(ceed_of(op), [&] {
    if (served_if_used(op) == nullptr) call(CeedOperatorSetData(op, new ServedOperator(op)));
    served_if_used(op)->run(use, in, out, request);
  });
}

template <Use use>
int assemble_single(CeedOperator op, CeedVector out, CeedRequest* request) {
  return apply_single<use>(op, nullptr, out, request);
}

int destroy_single(CeedOperator op) {
  return guarded(ceed_of(op), [&] { delete served_if_used(op); });
}

int create_single(CeedOperator op) {
  return guarded(ceed_of(op), [&] {
    const auto set = [&](const char* name, auto* function) {
      set_function(ceed_of(op), "Operator", op, name, function);
    };
    set("Apply", apply_single<Use::overwrite>);
    set("ApplyAdd", apply_single<Use::add>);
    set("LinearAssembleAddDiagonal", assemble_single<Use::diagonal>);
    set("LinearAssembleAddPointBlockDiagonal", assemble_single<Use::point_blocks>);
    set("Destroy", destroy_single);
  });
}

// Where it can, the first part overwrites the vector, which saves zeroing it and reading it again.
int apply_composite(CeedOperator op, CeedVector in, CeedVector out, CeedRequest* request) {
  return guarded(ceed_of(op), [&] {
    const std::vector<CeedVector> vectors = output_vectors_of(op);
    bool overwrites =
        !vectors.empty() && std::ranges::count(vectors, CEED_VECTOR_ACTIVE) == std::ssize(vectors);
    if (!overwrites) clear_outputs(op, out);
    for (CeedOperator part : parts_of(op))
      call((std::exchange(overwrites, false) ? CeedOperatorApply : CeedOperatorApplyAdd)(
          part, in, out, request));
  });
}

// Without this, libCEED would assemble all the parts itself.
template <int (*assemble)(CeedOperator, CeedVector, CeedRequest*)>
int assemble_composite(CeedOperator op, CeedVector out, CeedRequest* request) {
  return guarded(ceed_of(op), [&] {
    for (CeedOperator part : parts_of(op)) call(assemble(part, out, request));
  });
}

int create_composite(CeedOperator op) {
  return guarded(ceed_of(op), [&] {
    const auto set = [&](const char* name, auto* function) {
      set_function(ceed_of(op), "Operator", op, name, function);
    };
    set("ApplyComposite", apply_composite);
    set("LinearAssembleAddDiagonal", assemble_composite<CeedOperatorLinearAssembleAddDiagonal>);
    set("LinearAssembleAddPointBlockDiagonal",
        assemble_composite<CeedOperatorLinearAssembleAddPointBlockDiagonal>);
  });
}

int destroy_ceed(Ceed ceed) {
  return guarded(nullptr, [&] { Adapter::close(ceed); });
}

// On a GPU, `shared` is the fastest of libCEED's back ends that add in a fixed order.
template <Backend backend>
int start(const char* resource, Ceed ceed) {
  return guarded(ceed, [&] {
    require_own_release();
    if (backend == Backend::cpu) {
      // The packaged 0.12 would take its back end `avx`, which crashes on chips without AVX-512.
      delegate_to(ceed, is_release_0_12 ? "/cpu/self/opt/blocked" : "/cpu/self");
    } else {
      const std::string_view asked = resource;
      delegate_to(ceed, (backend == Backend::hip ? "/gpu/hip/shared" : "/gpu/cuda/shared") +
                            std::string(asked.substr(std::min(asked.find(':'), asked.size()))));
    }
    call(CeedSetDeterministic(ceed, true));
    Adapter::open(ceed, backend);
    set_function(ceed, "Ceed", ceed, "Destroy", destroy_ceed);
    set_function(ceed, "Ceed", ceed, "OperatorCreate", create_single);
    set_function(ceed, "Ceed", ceed, "CompositeOperatorCreate", create_composite);
    take_over_restrictions(ceed);
    // A libCEED that has been moved since it was built does not find its gallery's sources.
    call(CeedAddJitSourceRoot(ceed, (folder_of_libceeds_headers() / "").c_str()));
  });
}

// A lower number wins, so a short name such as /gpu/cuda never leads here.
constexpr unsigned priority = 1000;

[[gnu::constructor]] void register_at_load() { semtune_ceed_register(); }

}  // namespace
}  // namespace semtune::ceed

int semtune_ceed_register() {
  using namespace semtune;
  using namespace semtune::ceed;
  static const int code = guarded(nullptr, [] {
    call(CeedRegister("/gpu/hip/semtune", start<Backend::hip>, priority));
    call(CeedRegister("/gpu/cuda/semtune", start<Backend::cuda>, priority));
    call(CeedRegister("/cpu/self/semtune", start<Backend::cpu>, priority));
  });
  return code;
}
