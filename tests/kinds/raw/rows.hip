// y += scale * (w[0] + w[1]) * x + shift, by tiles of two dimensions, and then the sum of each row.
#include <hip/hip_runtime.h>
#include <cstdint>
__constant__ float w[2];
struct More { double shift; };
namespace mine {
template <int X, bool through_shared>
__global__ void update(float* y, const std::int16_t* __restrict__ x, float scale, More more, int width, int64_t height) {
  extern __shared__ float tile[];
  const int i = blockIdx.x * X + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= width || j >= height) return;
  float value = x[j * width + i];
  if (through_shared) value = (tile[threadIdx.y * X + threadIdx.x] = value);
  y[j * width + i] += scale * (w[0] + w[1]) * value + float(more.shift);
}
}
extern "C" __global__ void add_rows(double* sums, const float* y, int width, long height) {
  for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < height; j += gridDim.x * blockDim.x) {
    Sum sum = 0;
    for (int i = 0; i < width; ++i) sum += y[j * width + i];
    sums[j] = sum;
  }
}
