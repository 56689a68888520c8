// Distinct slots and free strides keep tokens and heads apart, which cannot help threads that agree on both.
// requires: the indices loaded from slots are distinct
__global__ void store(float *cache, const int *slots, long slot_stride, long head_stride) {
  long slot = slots[blockIdx.x];
#ifdef FIXED
  int element = threadIdx.x;
#else
  int element = threadIdx.x / 2;
#endif
  cache[slot * slot_stride + blockIdx.y * head_stride + element] = threadIdx.x;  // expect: global-race
}
void launch(float *cache, const int *slots, int tokens, long slot_stride, long head_stride) {
  store<<<dim3(tokens, 8), 128>>>(cache, slots, slot_stride, head_stride);
}
