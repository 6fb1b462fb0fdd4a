// ax_helm of three independent fields, which share its coefficients.
#include "operators/ax_helm.h"
