// What Swift cannot reach in libc: macros, variadic calls, and signal handlers.
#include <stdbool.h>
#include <stddef.h>

/// Columns that a code point takes in a UTF-8 locale, or -1 if libc does not know it.
int hn_scalar_width(unsigned scalar);

/// Where `needle` first occurs in `haystack`, or -1.
ptrdiff_t hn_find(const void *haystack, size_t haystack_count, const void *needle, size_t needle_count);

/// The width of the terminal on `descriptor`, or 0.
int hn_terminal_columns(int descriptor);
int hn_terminal_rows(int descriptor);

/// Makes SIGINT, SIGTERM and SIGHUP ask for a stop. A second signal ends the process at once.
void hn_catch_stop_signals(void);

/// Lets those signals end the process again.
void hn_release_stop_signals(void);

/// The signal that asked for a stop, or 0.
int hn_stop_signal(void);
void hn_forget_stop_signal(void);
void hn_share_freed_memory(void);

/// For the calling thread, and the threads and processes that it starts. It does nothing but on Linux.
void hn_lower_thread_priority(void);

/// Stops glibc from returning freed memory to the kernel. Elsewhere it does nothing.
void hn_keep_freed_memory(void);

/// The process's environment.
char **hn_environment(void);

/// Returns how many files may be open at once, up to `wanted`.
long hn_raise_descriptor_limit(long wanted);

/// Like fsync, which on macOS leaves the data in the drive's own cache.
int hn_flush_to_disk(int descriptor);
