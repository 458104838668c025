// RUN: %verify %s --unjudged --checks=-*,cuda-uncoalesced-access,cuda-unreused-shared
// `proven` holds for every trip, block and path. A sample is only `likely`, and
// code that no sample reaches is named.
#define T threadIdx.x

__global__ void trips(float *a, float *b, float *c) {
  for (int I = 0; I < 1000; ++I)
    a[I * 4096 + T * (I < 8 ? 32 : 1)] = I;
  for (int I = 0; I < 1000; ++I)
    b[I * 8192 + T * (1 + I / 16)] = I; // expect: uncoalesced-access likely
  for (int I = 0; I < 1000; ++I)
    c[I * 8192 + T + I / 16 * 128] = I;
}
__global__ void overwrittenInLateTrip(float *a) {
  int Steps[100];
  Steps[70] = 32;
  for (int I = 0; I < 100; ++I)
    Steps[I] = 1;
  a[T * Steps[70]] = 1; // expect: unjudged "too long to follow"
}
__global__ void laterBlocksReadANeighbour(float *a, const float *b) {
  __shared__ float S[128];
  S[T] = b[blockIdx.x * 128 + T];
  __syncthreads();
  a[blockIdx.x * 128 + T] = S[(T + blockIdx.x / 8) % 128];
}
__global__ void tailOfOneLane(float *a, const float *b, int n) {
  float Sum = 0;
  for (int Group = (n + 7) / 8 + T - blockDim.x; (Group + 1) * 8 > n;
       Group -= blockDim.x)
    for (int K = 0; K < 8 && Group * 8 + K < n; ++K)
      Sum += b[Group * 8 + K];
  a[T] = Sum;
}

// In most blocks only one lane takes the arm, and in one block all do.
__global__ void sureAndUnsureLanes(float *a, float *b) {
  if (blockIdx.x == 8 || T == 5)
    a[T * 32] = 1;
  else
    b[T * 32] = 1; // expect: uncoalesced-access 31/4
}

__global__ void loopMadeWithGoto(float *a, int n) {
  goto Test;
Work:
  a[T * 32 + n] = 1; // expect: unjudged "goto"
Test:
  if (n-- > 0)
    goto Work;
}
__global__ void gotoIntoLoop(float *a, float *b) {
  int I = 0;
  goto Inside;
  for (; I < 4; ++I) {
  Inside:
    a[T * 32 + I * 4096] = 1; // expect: unjudged "a goto leads into"
  }
  b[T * 32] = 1; // expect: uncoalesced-access likely 32/4
}

struct Flush {
  float *To;
  __device__ ~Flush() { To[T * 32] = 1; }
};
__global__ void gotoPastDestructor(float *a, int I) {
  goto Inside;
  for (; I < 4; ++I) {
  Inside:
    Flush AtExit{a}; // expect: unjudged "a goto leads into"
  }
}
// Only the lanes that jump come to the label.
__global__ void gotoPastReturn(float *a, float *b) {
  if (blockIdx.x % 3 == 1)
    goto Late;
  if (T > 0)
    return;
  a[0] = 1;
  return;
Late:
  b[T * 32] = 1; // expect: uncoalesced-access likely 32/4
}

__global__ void manyLaunches(float *a, int Mode) {
  if (Mode == 6)
    a[T * 32] = 1; // expect: uncoalesced-access 32/4
  else
    a[T] = Mode;
}

void run(float *a, float *b, float *c, int n) {
  trips<<<64, 128>>>(a, b, c);
  overwrittenInLateTrip<<<64, 32>>>(a);
  laterBlocksReadANeighbour<<<1024, 128>>>(a, b);
  tailOfOneLane<<<64, 1024>>>(a, b, n);
  sureAndUnsureLanes<<<64, 32>>>(a, b);
  loopMadeWithGoto<<<64, 32>>>(a, n);
  gotoIntoLoop<<<64, 32>>>(a, b);
  gotoPastDestructor<<<64, 32>>>(a, 0);
  gotoPastReturn<<<64, 32>>>(a, b);
  manyLaunches<<<64, 32>>>(a, 0);
  manyLaunches<<<64, 32>>>(a, 1);
  manyLaunches<<<64, 32>>>(a, 2);
  manyLaunches<<<64, 32>>>(a, 3);
  manyLaunches<<<64, 32>>>(a, 4);
  manyLaunches<<<64, 32>>>(a, 5);
  manyLaunches<<<64, 32>>>(a, 6);
  manyLaunches<<<64, 32>>>(a, 7);
  manyLaunches<<<64, 32>>>(a, 8);
}

// The lanes that get here are not the same in every block.
__global__ void someLeave(float *a) {
  if (threadIdx.x == 0)
    a[0] = 0;
  else if (blockIdx.x == 0)
    return;
  a[32 * threadIdx.x + 32] = 1; // expect: uncoalesced-access likely
}
__global__ void someLeaveLoop(float *a) {
  for (int i = threadIdx.x; i < 19; i += 32)
    if (blockIdx.x == 0)
      return;
  a[32 * threadIdx.x] = 1; // expect: uncoalesced-access likely
}
// Lanes that fall through may or may not run with those that start there.
__global__ void fallsThrough(float *a) {
  switch (threadIdx.x / 16) {
  case 0:
    a[threadIdx.x] = 0;
  case 1:
    a[32 * threadIdx.x + 32] = 1; // expect: uncoalesced-access likely
  }
}
// In block 1, the odd lanes get to the label too.
__global__ void jumpersJoinThoseThatStayed(float *a) {
  if (blockIdx.x == 1)
    goto Late;
  if (T % 2)
    return;
Late:
  a[32 * T] = 1; // expect: uncoalesced-access likely
}
// The inner loop is not followed, and may end some lanes.
__global__ void returnsFromEnteredLoop(float *a, int n) {
  for (int Round = 0; Round < 2; ++Round) {
    int I = 0;
    if (n == 20)
      goto Inside;
    for (; I < 2; ++I) {
      if (T % 2)
        return;
    Inside:;
    }
  }
  a[32 * T] = 1; // expect: uncoalesced-access likely
}
// Only the odd blocks make a second trip.
__global__ void armOfAnotherBlocksTrip(float *a) {
  int Step = 32;
  for (int I = 0; I < blockIdx.x % 2 + 1; ++I)
    if (I == 1)
      Step = 2;
  a[Step * T] = 1; // expect: uncoalesced-access likely
}
void partings(float *a) {
  jumpersJoinThoseThatStayed<<<7, 32>>>(a);
  returnsFromEnteredLoop<<<64, 32>>>(a, 20);
  armOfAnotherBlocksTrip<<<2, 32>>>(a);
  someLeave<<<64, 32>>>(a);
  someLeaveLoop<<<64, 32>>>(a);
  fallsThrough<<<64, 32>>>(a);
}
