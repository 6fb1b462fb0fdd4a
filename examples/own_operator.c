/* An operator of your own, from C: diffusion with a conductivity that grows with the temperature,
 * on cubes of side 2. */
#include <semtune/semtune.h>
#include <stdio.h>
#include <stdlib.h>

enum { LX = 6, POINTS = LX * LX * LX };

static const char* const source =
    "inline void pointwise(const Node& node, Output& heat, Field temperature, const real* k) {\n"
    "  const real scale = node.w3 * (k[0] + k[1] * temperature.value * temperature.value);\n"
    "  heat.r = scale * temperature.r;\n"
    "  heat.s = scale * temperature.s;\n"
    "  heat.t = scale * temperature.t;\n"
    "}\n";

static void check(semtune_status status) {
  if (status == SEMTUNE_SUCCESS) return;
  puts(semtune_last_error());
  exit(1);
}

static semtune_plan* make_plan(void) {
  semtune_operator* op = NULL;
  check(semtune_operator_create("hot_diffusion", source, 0, &op));
  check(semtune_operator_add_output(op, "heat", SEMTUNE_FLUX));
  check(semtune_operator_add_input(op, "temperature", SEMTUNE_FIELD, 1));
  check(semtune_operator_add_input(op, "k", SEMTUNE_UNIFORM, 2));

  semtune_options* options = NULL;
  semtune_plan* plan = NULL;
  check(semtune_options_create(&options));
  check(semtune_options_set_operator(options, op));
  check(semtune_options_set(options, "elements", "1"));
  check(semtune_tune_or_load(LX, options, &plan));
  semtune_options_destroy(options);
  semtune_operator_destroy(op);
  return plan;
}

static void* on_device(const semtune_plan* plan, const double* values, size_t bytes) {
  void* memory = NULL;
  check(semtune_allocate(plan, bytes, &memory));
  check(semtune_copy_to_device(plan, memory, values, bytes));
  return memory;
}

int main(void) {
  const double k[] = {1, 3};
  double nodes[LX];
  double temperature[POINTS];
  double heat[POINTS] = {0};
  check(semtune_get_basis("gll", LX, NULL, NULL, nodes));
  for (int q = 0; q < POINTS; ++q) temperature[q] = nodes[q % LX];

  semtune_plan* plan = make_plan();
  void* arrays[] = {on_device(plan, heat, sizeof(heat)),
                    on_device(plan, temperature, sizeof(temperature)),
                    on_device(plan, k, sizeof(k))};
  const void* inputs[] = {arrays[1], arrays[2]};
  check(semtune_apply(plan, 1, arrays, 1, inputs, 2, NULL));
  check(semtune_copy_to_host(plan, heat, arrays[0], sizeof(heat)));

  /* The integral of 1 + 3x² over the cube is 16. */
  double energy = 0;
  for (int q = 0; q < POINTS; ++q) energy += temperature[q] * heat[q];
  printf("energy %.10f from %s\n", energy, semtune_plan_strategy(plan));
  for (int n = 0; n < 3; ++n) check(semtune_free(plan, arrays[n]));
  semtune_plan_destroy(plan);
  return 0;
}
