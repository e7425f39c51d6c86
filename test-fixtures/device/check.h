// A failed check prints itself, and the kernel ends by printing how many one work-item has made.
#define CHECK(...)                                                        \
  do {                                                                    \
    checks++;                                                             \
    if (!(__VA_ARGS__)) printf("line %d: %s\n", __LINE__, #__VA_ARGS__); \
  } while (0)
