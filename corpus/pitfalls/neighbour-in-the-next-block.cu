// The neighbour has the same warp number, but at the edge of a tile it is in another block: no __syncwarp() helps.
#ifdef FIXED
#define SOURCE before
#else
#define SOURCE image
#endif
__global__ void smear(float *image, const float *before, int width) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  float left = x > 0 ? SOURCE[y * width + x - 1] : 0;  // expect: global-race
  image[y * width + x] = left + x;
}
void launch(float *image, const float *before) { smear<<<dim3(4, 4), dim3(16, 16)>>>(image, before, 64); }
