// ax_helm of three independent fields, which share its coefficients.
#include "element/operators/ax_helm.h"
