#pragma once

#include "kinds/face/problem.hpp"

namespace semtune::core {

std::unique_ptr<TestData> make_face_test_data(const FaceProblem& problem);

}  // namespace semtune::core
