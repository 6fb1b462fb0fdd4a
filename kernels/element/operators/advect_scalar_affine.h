// advect_scalar on parallelepipeds. Only its declaration differs.
#include "element/operators/advect_scalar.h"
