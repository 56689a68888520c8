// Dividing the rounded grid by the vector's width still leaves a last block that may pass the count.
__global__ void sum(const float *values, float *total, int count) {
  int i = 4 * (blockIdx.x * 256 + threadIdx.x);
#ifdef FIXED
  if (i + 4 > count) return;
#endif
  float4 four = *reinterpret_cast<const float4 *>(values + i);  // expect: unguarded-index
  atomicAdd(total, four.x + four.y + four.z + four.w);
}
void launch(const float *values, float *total, int count) {
#ifdef FIXED
  sum<<<(count + 1023) / 1024, 256>>>(values, total, count);
#else
  sum<<<(count + 255) / 256 / 4, 256>>>(values, total, count);
#endif
}
