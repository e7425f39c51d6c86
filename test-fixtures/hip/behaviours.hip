// Does what its first argument names.
#include <hip/hip_runtime.h>
#include <unistd.h>

__global__ void greet(int round) { printf("device %d\n", round); }
__global__ void store(int *values, int index) { values[index] = 1; }
__global__ void spin(volatile int *values) {
  for (;;) ++*values;
}
__global__ void race(int *values) { values[0] = blockIdx.x + 1; }

void show(hipError_t error) { printf("%s\n", hipGetErrorName(error)); }

int main(int argc, char **argv) {
  std::string mode = argv[1];
  int *values, host[8];
  hipMalloc(&values, 16); // the allocation
  if (mode == "echo") {
    char word[16] = "";
    scanf("%15s", word);
    for (int round = 0; round < 2; round++) printf("host %d\n", round), greet<<<1, 1>>>(round);
    fprintf(stderr, "%s %s %s %s\n", argv[0], argv[2], word, getenv("GREETING"));
    return 42;
  }
  if (mode == "errors") {
    store<<<1, 2048>>>(values, 0);
    show(hipPeekAtLastError()), show(hipGetLastError()), show(hipGetLastError());
    show(hipMemcpy(values, host, 32, hipMemcpyHostToDevice));
    show(hipMalloc(&values, size_t(1) << 40));
    show(hipFree(host));
    show(hipSetDevice(1));
    show(hipEventRecord(nullptr));
  }
  if (mode == "overrun") printf("before\n"), store<<<1, 1>>>(values, 4), printf("after\n");
  if (mode == "freed") hipFree(values), store<<<1, 1>>>(values, 1);
  if (mode == "dereference") return *(volatile int *)values;
  if (mode == "race") race<<<2, 1>>>(values), race<<<2, 1>>>(values);
  if (mode == "module") {
    hipModule_t module;
    hipFunction_t function;
    int index = 2;
    void *args[] = {&values, &index};
    show(hipModuleLoad(&module, "absent.hsaco"));
    hipModuleLoad(&module, argv[2]);
    show(hipModuleGetFunction(&function, module, "absent"));
    hipModuleGetFunction(&function, module, "mark");
    hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, args, nullptr);
    hipModuleUnload(module);
    show(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, args, nullptr));

    static char image[1 << 16];
    fread(image, 1, sizeof image, fopen(argv[2], "rb"));
    hipModuleLoadData(&module, image);
    hipModuleGetFunction(&function, module, "mark");
    struct { int *values, index; } packed = {values, 3};
    size_t size = sizeof packed;
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     HIP_LAUNCH_PARAM_END};
    hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, extra);
    hipMemcpyDtoH(host, values, 16);
    printf("%d %d\n", host[2], host[3]);
  }
  if (mode == "spin" || mode == "sleep") {
    pid_t child = fork();
    if (child != 0) printf("processes %d %d\n", getpid(), child), fflush(stdout);
    if (child != 0 && mode == "spin") spin<<<1, 1>>>(values);
    for (;;) pause();
  }
  if (mode == "wait") {
    printf("waiting\n");
    while (access(argv[2], F_OK) != 0) usleep(1000);
    greet<<<1, 1>>>(7);
  }
}
