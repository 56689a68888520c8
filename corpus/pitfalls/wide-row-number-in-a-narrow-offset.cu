// Row numbers of 64 bits mean a table whose offsets may not fit an int.
#ifdef FIXED
typedef long Offset;
#else
typedef int Offset;
#endif
__global__ void gather(float *out, const float *table, const long *rows, int width) {
  Offset start = rows[blockIdx.x] * width;  // expect: index-overflow
  for (int i = threadIdx.x; i < width; i += 128) out[(long)blockIdx.x * width + i] = table[start + i];
}
void launch(float *out, const float *table, const long *rows, int count, int width) {
  gather<<<count, 128>>>(out, table, rows, width);
}
