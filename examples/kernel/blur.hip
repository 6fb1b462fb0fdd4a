// Each thread averages three neighbouring values, for `tile` outputs that lie a block apart.
#define threads 128
#define tile 1

__global__ void blur(float* out, const float* in, int n) {
  for (int k = 0; k < tile; ++k) {
    const int i = (blockIdx.x * tile + k) * threads + threadIdx.x;
    if (i < n) out[i] = (in[i] + in[i + 1] + in[i + 2]) / 3;
  }
}

// This one is plainly right, and every candidate is checked against it.
__global__ void blur_plain(float* out, const float* in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = (in[i] + in[i + 1] + in[i + 2]) / 3;
}
