/* Preloaded into a process, this makes its file calls under $FAULT_ROOT fail, or kills it at one,
 * as the four integers in the file $FAULT_CONTROL say. FaultyDisk.java sets them. It also keeps each
 * file's synced length in the attribute user.synced, from which a power cut is simulated. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { NONE, KILL = 1, READ = 2, WRITE = 4, FULL = 8 };

static struct { atomic_int fault, calls_to_pass, calls_to_fail, struck; } *control;
static const char *root;

#define REAL(name) ({ static __typeof__(name) *real; real ? real : (real = dlsym(RTLD_NEXT, #name)); })

__attribute__((constructor)) static void start(void) {
  int fd = syscall(SYS_openat, AT_FDCWD, getenv("FAULT_CONTROL"), O_RDWR);
  root = getenv("FAULT_ROOT");
  control = mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  close(fd);
}

static int is_inside(const char *path, int fd) {
  char link[32], target[4096] = "";
  if (!path) {
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    path = readlink(link, target, sizeof target - 1) > 0 ? target : "";
  }
  return root && strncmp(path, root, strlen(root)) == 0;
}

/* Whether a call, which is open to the given faults, is to fail. */
static int fails(int faults, const char *path, int fd) {
  int fault = control ? control->fault & faults : NONE;
  if (!fault || !is_inside(path, fd) || control->calls_to_pass-- > 0 || control->calls_to_fail-- <= 0) {
    return 0;
  }
  control->struck++;
  if (fault == KILL) {
    kill(getpid(), SIGKILL);
  }
  errno = fault == FULL ? ENOSPC : EIO;
  return 1;
}

static void record_synced_length(int fd, int flags) {
  struct stat file;
  char length[24];
  if (fstat(fd, &file) == 0 && S_ISREG(file.st_mode)) {
    fsetxattr(fd, "user.synced", length, sprintf(length, "%ld", (long) file.st_size), flags);
  }
}

int open64(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = va_arg(rest, int), writes = (flags & O_ACCMODE) != O_RDONLY;
  va_end(rest);
  if (fails(flags & O_CREAT ? KILL | WRITE | FULL : READ, path, -1)) {
    return -1;
  }
  int fd = REAL(open64)(path, flags, mode);
  if (fd >= 0 && writes && is_inside(path, fd)) {
    record_synced_length(fd, flags & O_TRUNC ? 0 : XATTR_CREATE);
  }
  return fd;
}

ssize_t read(int fd, void *bytes, size_t count) {
  return fails(READ, NULL, fd) ? -1 : REAL(read)(fd, bytes, count);
}

ssize_t pread64(int fd, void *bytes, size_t count, off64_t at) {
  return fails(READ, NULL, fd) ? -1 : REAL(pread64)(fd, bytes, count, at);
}

/* A write that fails has written half. */
ssize_t write(int fd, const void *bytes, size_t count) {
  if (!fails(KILL | WRITE | FULL, NULL, fd)) {
    return REAL(write)(fd, bytes, count);
  }
  int cause = errno;
  REAL(write)(fd, bytes, count / 2);
  errno = cause;
  return -1;
}

static int sync_file(int fd, int (*real)(int)) {
  int result = fails(KILL | WRITE, NULL, fd) ? -1 : real(fd);
  if (result == 0 && is_inside(NULL, fd)) {
    record_synced_length(fd, 0);
  }
  return result;
}

int fsync(int fd) { return sync_file(fd, REAL(fsync)); }

int fdatasync(int fd) { return sync_file(fd, REAL(fdatasync)); }

int rename(const char *from, const char *to) {
  return fails(KILL | WRITE, to, -1) ? -1 : REAL(rename)(from, to);
}

int mkdir(const char *path, mode_t mode) {
  return access(path, F_OK) != 0 && fails(KILL | WRITE | FULL, path, -1) ? -1 : REAL(mkdir)(path, mode);
}

int unlink(const char *path) { return fails(KILL | WRITE, path, -1) ? -1 : REAL(unlink)(path); }

int remove(const char *path) { return fails(KILL | WRITE, path, -1) ? -1 : REAL(remove)(path); }
