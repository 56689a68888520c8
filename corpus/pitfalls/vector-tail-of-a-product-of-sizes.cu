// The count has no closed form, but nothing makes a product of free sizes a multiple of four.
#include <torch/extension.h>
__global__ void twice(float *values, int count) {
  int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
#ifdef FIXED
  if (i + 4 > count) return;
#else
  if (i >= count) return;
#endif
  float4 four = *reinterpret_cast<float4 *>(values + i);  // expect: vector-tail-overrun
  *reinterpret_cast<float4 *>(values + i) = make_float4(2 * four.x, 2 * four.y, 2 * four.z, 2 * four.w);
}
void launch(torch::Tensor tensor) {
  int count = 1;
  for (int axis = 0; axis < tensor.dim(); axis++) count *= tensor.size(axis);
  twice<<<(count + 255) / 256, 64>>>(tensor.data_ptr<float>(), count);
}
