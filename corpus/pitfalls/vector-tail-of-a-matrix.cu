// The count in the guard is a product.
__global__ void clear(float *matrix, int rows, int columns) {
  int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
#ifdef FIXED
  if (i + 4 > rows * columns) return;
#else
  if (i >= rows * columns) return;
#endif
  *reinterpret_cast<float4 *>(matrix + i) = make_float4(0, 0, 0, 0);  // expect: vector-tail-overrun
}
void launch(float *matrix, int rows, int columns) { clear<<<rows * columns / 1024 + 1, 256>>>(matrix, rows, columns); }
