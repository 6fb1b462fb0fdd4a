#pragma once

#include "libceed/api.hpp"

namespace semtune::ceed {

// Does work for libCEED, and turns an exception into one of its errors.
template <class Work>
int guarded(Ceed ceed, const Work& work) noexcept {
  try {
    work();
    return CEED_ERROR_SUCCESS;
  } catch (const Reported& error) {
    return error.code;
  } catch (const std::exception& error) {
    return CeedErrorImpl(ceed, "semtune", 0, "its back end", CEED_ERROR_BACKEND, "%s",
                         error.what());
  }
}

}  // namespace semtune::ceed
