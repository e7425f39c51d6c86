// A variable of every kind, for tests of how they are found and printed.
#include <hip/hip_runtime.h>

enum class Colour : unsigned char { red, green };
enum Access { readable = 1, writable = 2 };
typedef float Lanes4 __attribute__((ext_vector_type(4)));

struct Tagged {
  int tag;
};

struct Particle : Tagged {
  float position[2];
  unsigned kind : 3;
  int charge : 5;
  Colour colour;
  union {
    unsigned bits;
    float mass;
  };

  __device__ float moment(float arm) const {
    return mass * arm;
  }
};

// Passed and returned through a hidden pointer.
struct Counted {
  int copies = 0;
  __device__ Counted() {}
  __device__ Counted(const Counted &other) : copies(other.copies + 1) {}
};

namespace config {
__device__ int limit = 7;
}
__constant__ float weights[3] = {0.5f, 0.25f, 0.1f};
constexpr int tileSize = 64;
__shared__ short everywhere[4];

__device__ Counted recount(Counted given, int &total) {
  Counted copy = given;
  total += copy.copies + everywhere[1];
  return copy;
}

__global__ void values(float *out, int count) {
  __shared__ float tile[tileSize];
  __shared__ int grid[2][3];
  extern __shared__ unsigned dynamic[];
  int id = threadIdx.x;
  Particle particle;
  particle.tag = id;
  particle.position[0] = 0.5f * id;
  particle.position[1] = -1;
  particle.kind = 5;
  particle.charge = -3;
  particle.colour = Colour::green;
  particle.mass = 2;
  Particle *pointer = &particle;
  Lanes4 vector = {1, 2, 3, (float)id};
  bool isOdd = id & 1;
  char letter = 'a' + id;
  char word[8] = "hi\n";
  const char *text = "lanes";
  long wide = -((long)id << 33);
  double third = 1.0 / 3;
  _Float16 small = 1.5;
  Access access = Access(readable | writable);
  int zeros[16] = {};
  int v1 = 77;
  float *row = tile + 8;
  tile[id] = id * 2;
  dynamic[id] = id + 1000;
  if (id < 6)
    grid[id / 3][id % 3] = id;
  if (id < 4)
    everywhere[id] = -id;
  __syncthreads();
  Counted counted = recount(Counted(), count);
  auto shifted = [&](int by) {
    return id + by;
  };
  {
    int id = 5;
    count += id;
  }
  out[blockIdx.x * 64 + id] = particle.moment(3) + shifted(2) + weights[id % 3] + config::limit + tile[0] + grid[0][0];
}
