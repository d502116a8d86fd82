#define _GNU_SOURCE
#include "CPlatform.h"

#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <wchar.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#include <xlocale.h>
#endif

extern char **environ;
static atomic_int stop_signal;

static locale_t unicode_locale;

static void load_unicode_locale(void) {
  unicode_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", 0);
  if (!unicode_locale) unicode_locale = newlocale(LC_CTYPE_MASK, "en_US.UTF-8", 0);
}

int hn_scalar_width(unsigned scalar) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_unicode_locale);
  if (!unicode_locale) return -1;
  locale_t previous = uselocale(unicode_locale);
  int width = wcwidth((wchar_t)scalar);
  uselocale(previous);
  return width;
}

ptrdiff_t hn_find(const void *haystack, size_t haystack_count, const void *needle, size_t needle_count) {
  const char *found = memmem(haystack, haystack_count, needle, needle_count);
  return found ? found - (const char *)haystack : -1;
}

int hn_terminal_columns(int descriptor) {
  struct winsize size;
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

int hn_terminal_rows(int descriptor) {
  struct winsize size;
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_row : 0;
}

static void note_stop(int number) { stop_signal = number; }

void hn_catch_stop_signals(void) {
  struct sigaction action = {.sa_handler = note_stop, .sa_flags = SA_RESETHAND};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  // Under nohup, a hang-up stays ignored.
  struct sigaction before;
  if (sigaction(SIGHUP, NULL, &before) == 0 && before.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, NULL);
}

void hn_release_stop_signals(void) {
  const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
  for (int i = 0; i < 3; i++) {
    struct sigaction current;
    if (sigaction(numbers[i], NULL, &current) == 0 && current.sa_handler == note_stop) signal(numbers[i], SIG_DFL);
  }
}

int hn_stop_signal(void) { return stop_signal; }

void hn_forget_stop_signal(void) { stop_signal = 0; }

void hn_share_freed_memory(void) {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 4);
  // Left alone, these two rise with the largest reply, and each arena then keeps several of that size.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
}

void hn_lower_thread_priority(void) {
#ifdef __linux__
  // On Linux, each thread has a niceness of its own.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 6);
#endif
}

void hn_keep_freed_memory(void) {
#ifdef __GLIBC__
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
}

char **hn_environment(void) { return environ; }

long hn_raise_descriptor_limit(long wanted) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= (rlim_t)wanted) return wanted;
  struct rlimit raised = {limit.rlim_max < (rlim_t)wanted ? limit.rlim_max : (rlim_t)wanted, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

int hn_flush_to_disk(int descriptor) {
#ifdef F_FULLFSYNC
  // Some file systems do not have it.
  if (fcntl(descriptor, F_FULLFSYNC) == 0) return 0;
#endif
  return fsync(descriptor);
}
