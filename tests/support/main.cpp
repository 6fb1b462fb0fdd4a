#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): what Catch2 cannot report should abort the run.
int main(int argc, char** argv) { return Catch::Session().run(argc, argv); }
