// The program's end of its connection to the simulator. core/launch/hip/host-process.ts is the other.
//
// A call goes out as a Request. The simulator then sends Commands, until one of them is the call's result.
#include <errno.h>
#include <fcntl.h>
#include <hip/host/call.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace {

constexpr int channel = 3;
/** Nothing is ever sent on this one. It closes when the simulator goes. */
constexpr int lifeline = 4;
/** A file that both sides have open. Large copies pass through it, since a socket takes little at a time. */
constexpr int staging = 5;

/** The device's addresses. Host memory that kernels can reach lies here too, so pointers hold on both sides. */
char *const deviceWindow = reinterpret_cast<char *>(0x7f0000000000);
constexpr size_t deviceWindowBytes = size_t(1) << 32;

struct Request {
  char name[40];
  uint64_t words[15];
};

enum class Operation : uint64_t { result, read, write, map, unmap, print, flush, stage, unstage };

struct Command {
  Operation operation;
  char *address;
  uint64_t length;
};

pthread_mutex_t channelLock = PTHREAD_MUTEX_INITIALIZER;
const char *currentCall;
pid_t connectedProcess;

[[noreturn]] void endWithGroup() {
  kill(0, SIGKILL);
  _exit(1);
}

[[noreturn]] void abortCall(const char *problem, const void *address) {
  fflush(stdout);
  fprintf(stderr, "lanewise: %s %s %p\n", currentCall, problem, address);
  abort();
}

template <class Transfer> void transferAll(char *bytes, size_t length, Transfer transfer) {
  while (length > 0) {
    ssize_t done = transfer(bytes, length);
    if (done < 0 && errno == EINTR) continue;
    if (done < 0 && errno == EFAULT) abortCall("was given host memory that cannot be accessed, near", bytes);
    if (done < 0 && errno == ENOSPC) abortCall("found the temporary folder full while it copied", bytes);
    if (done <= 0) endWithGroup();
    bytes += done;
    length -= done;
  }
}

void transmit(void *bytes, size_t length) {
  auto transfer = [](char *rest, size_t count) { return send(channel, rest, count, MSG_NOSIGNAL); };
  transferAll(static_cast<char *>(bytes), length, transfer);
}

void receive(void *bytes, size_t length) {
  transferAll(static_cast<char *>(bytes), length, [](char *rest, size_t count) { return read(channel, rest, count); });
}

/** What kernels print goes through the program's own stdout, and so keeps its place among the rest. */
void print(size_t length) {
  char text[4096];
  for (size_t part; length > 0; length -= part) {
    part = length < sizeof text ? length : sizeof text;
    receive(text, part);
    fwrite(text, 1, part, stdout);
  }
  fflush(stdout);
}

void acknowledge() {
  char byte = 0;
  transmit(&byte, 1);
}

template <class Transfer> void useStaging(const Command &command, Transfer transfer) {
  auto atOffset = [&](char *rest, size_t count) { return transfer(staging, rest, count, rest - command.address); };
  transferAll(command.address, command.length, atOffset);
  acknowledge();
}

bool mapPages(char *address, size_t length, int protection, int placement) {
  return mmap(address, length, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement, -1, 0) == address;
}

void obey(const Command &command) {
  switch (command.operation) {
  case Operation::read: return transmit(command.address, command.length);
  case Operation::write: return receive(command.address, command.length);
  case Operation::print: return print(command.length);
  case Operation::flush: return fflush(stdout), acknowledge();
  case Operation::stage: return useStaging(command, pwrite);
  case Operation::unstage: return useStaging(command, pread);
  default:
    int protection = command.operation == Operation::map ? PROT_READ | PROT_WRITE : PROT_NONE;
    if (!mapPages(command.address, command.length, protection, MAP_FIXED))
      abortCall("cannot map memory at", command.address);
  }
}

void *watchLifeline(void *) {
  char byte;
  while (read(lifeline, &byte, 1) < 0 && errno == EINTR) {
  }
  endWithGroup();
}

void explainCrash(int signal, siginfo_t *info, void *) {
  char *address = static_cast<char *>(info->si_addr);
  if (info->si_code > 0 && deviceWindow <= address && address < deviceWindow + deviceWindowBytes)
    dprintf(STDERR_FILENO, "lanewise: the host accessed %p, which is device memory or has been freed\n", address);
  raise(signal);
}

/** Now and then the system has put a library in the window. A fresh start gets other random addresses. */
void reserveDeviceWindow(char **argv) {
  constexpr char counter[] = "LANEWISE_RESTARTS";
  constexpr size_t mostRestarts = 8;
  const char *marks = getenv(counter);
  size_t restarts = marks ? strlen(marks) : 0;
  if (mapPages(deviceWindow, deviceWindowBytes, PROT_NONE, 0)) return void(unsetenv(counter));
  char moreMarks[mostRestarts + 1] = {};
  if (restarts < mostRestarts) {
    setenv(counter, static_cast<char *>(memset(moreMarks, '+', restarts + 1)), 1);
    execv("/proc/self/exe", argv);
  }
  fprintf(stderr, "lanewise: the program cannot reserve 4 GiB of addresses at %p for the device\n", deviceWindow);
  _exit(1);
}

/** Before the program's own constructors, which may already call HIP. */
__attribute__((constructor(101))) void connectToSimulator(int, char **argv) {
  reserveDeviceWindow(argv);
  connectedProcess = getpid();
  for (int descriptor = channel; descriptor <= staging; descriptor++) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  // A debug console is no terminal, but is read like one.
  if (getenv("LANEWISE_LINE_BUFFERED")) setvbuf(stdout, nullptr, _IOLBF, 0);

  // If the debugger dies while it has us paused, the watcher must get to run.
  prctl(PR_SET_PDEATHSIG, SIGCONT);
  sigset_t all, earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  pthread_t watcher;
  pthread_create(&watcher, nullptr, watchLifeline, nullptr);
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);

  struct sigaction onCrash = {};
  onCrash.sa_sigaction = explainCrash;
  onCrash.sa_flags = SA_SIGINFO | SA_RESETHAND;
  sigaction(SIGSEGV, &onCrash, nullptr);
}

} // namespace

hipError_t __lanewise::send(const char *name, const uint64_t *words, size_t count) {
  // As with the real runtime, the device is not inherited by a fork.
  if (getpid() != connectedProcess) return record(hipErrorNotInitialized);
  Request request = {};
  strncpy(request.name, name, sizeof request.name - 1);
  memcpy(request.words, words, count * sizeof *words);

  pthread_mutex_lock(&channelLock);
  currentCall = name;
  transmit(&request, sizeof request);
  Command command;
  while (receive(&command, sizeof command), command.operation != Operation::result) obey(command);
  pthread_mutex_unlock(&channelLock);
  return record(static_cast<hipError_t>(command.length));
}
