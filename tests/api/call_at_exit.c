/* Calls the library from main, and again from an exit handler, as the destructor of a global solver
 * object would. The handler is registered first, so it runs after the library's own. */
#include <semtune/semtune.h>
#include <stdio.h>
#include <stdlib.h>

static void ask_for_plans(void) {
  for (int lx = 1; lx <= 2; ++lx) {
    semtune_plan* plan = NULL;
    puts(semtune_tune_or_load(lx, NULL, &plan) == SEMTUNE_SUCCESS ? "a plan"
                                                                  : semtune_last_error());
    semtune_plan_destroy(plan);
  }
}

static void print_message(semtune_log_level level, const char* message, void* stream) {
  (void)level;
  fprintf((FILE*)stream, "%s\n", message);
}

__attribute__((destructor)) static void say_goodbye(void) {
  semtune_log(NULL, SEMTUNE_LOG_WARN, "goodbye");
}

int main(void) {
  if (atexit(ask_for_plans) != 0) return 1;
  semtune_set_log_callback(print_message, stdout);
  semtune_log(NULL, SEMTUNE_LOG_WARN, "hello");
  ask_for_plans();
}
