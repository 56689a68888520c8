// Nothing calls the override by name, so the compiler instantiates it only for the class's table of methods.
#ifdef FIXED
#define THREADS 32
#else
#define THREADS 64
#endif
static __global__ void fill(int *out) {
  __shared__ int tile[32];
  tile[threadIdx.x] = threadIdx.x;  // expect: shared-out-of-bounds
  out[threadIdx.x] = tile[threadIdx.x];
}
struct Step {
  virtual void run(int *out) = 0;
};
template <int N> struct Fill : Step {
  void run(int *out) override { fill<<<1, N>>>(out); }
};
Step *make() { return new Fill<THREADS>; }
void warm_up(int *out) { fill<<<1, 32>>>(out); }
