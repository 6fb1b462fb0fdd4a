/* A program that knows nothing of semtune but the resource's name. It sums an element's weights. */
#include <ceed.h>
#include <stdio.h>

int main(void) {
  Ceed ceed = NULL;
  CeedElemRestriction nodes = NULL;
  CeedBasis basis = NULL;
  CeedQFunction identity = NULL;
  CeedOperator op = NULL;
  CeedVector u = NULL;
  CeedVector f = NULL;
  CeedScalar length = 0;
  CeedInit("/cpu/self/semtune", &ceed);
  CeedElemRestrictionCreateStrided(ceed, 1, 2, 1, 2, CEED_STRIDES_BACKEND, &nodes);
  CeedElemRestrictionCreateVector(nodes, &u, &f);
  CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 2, 2, CEED_GAUSS, &basis);
  CeedQFunctionCreateIdentity(ceed, 1, CEED_EVAL_INTERP, CEED_EVAL_INTERP, &identity);
  CeedOperatorCreate(ceed, identity, NULL, NULL, &op);
  CeedOperatorSetField(op, "input", nodes, basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "output", nodes, basis, CEED_VECTOR_ACTIVE);
  CeedVectorSetValue(u, 1);
  CeedOperatorApply(op, u, f, CEED_REQUEST_IMMEDIATE);
  CeedVectorNorm(f, CEED_NORM_1, &length);
  /* Nothing is destroyed, so the closing list has to come at the exit. */
  return printf("length %f\n", length) < 0;
}
