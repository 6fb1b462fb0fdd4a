// advect on parallelepipeds. Only its declaration differs.
#include "element/operators/advect.h"
