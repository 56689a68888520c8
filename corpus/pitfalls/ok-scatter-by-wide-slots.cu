// The product of a 64-bit slot and a stride could wrap, but not for a slot that is in range.
// requires: the indices loaded from slots are distinct
__global__ void store(float *cache, const long *slots, unsigned count, uint3 by, long slot_stride, long step) {
  unsigned i = blockIdx.x * 256 + threadIdx.x;
  if (i >= count) return;
  unsigned token = (__umulhi(i, by.x) + i) >> by.y;
  cache[slots[token * step] * slot_stride + (i - token * by.z)] = i;
}
void launch(float *cache, const long *slots, unsigned count, uint3 by, long slot_stride, long step) {
  store<<<(count + 255) / 256, 256>>>(cache, slots, count, by, slot_stride, step);
}
