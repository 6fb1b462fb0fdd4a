/* It links only if the adapter's flags send this call to the adapter. */
void* glb_cmd_queue;

void hip_dudxyz(void* du, void* u, void* dr, void* ds, void* dt, void* dx, void* dy, void* dz,
                void* jacinv, int* elements, int* lx);

int main(void) {
  int none = 0;
  int lx = 8;
  hip_dudxyz(0, 0, 0, 0, 0, 0, 0, 0, 0, &none, &lx);
}
