#include "driver.hpp"

int main(int argc, char** argv) { return call_adapter(argc, argv); }
