#include "CGumbo.h"

#include <errno.h>
#include <iconv.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Everything that gumbo allocates is kept on one list, so that a parse can be abandoned at any point.
typedef struct block {
  struct block *previous, *next;
  size_t size;
  _Alignas(16) char bytes[];
} block;

struct hn_page {
  GumboOutput *output;
  block *blocks;
  size_t room, calls;
  double deadline;
};

static _Thread_local sigjmp_buf *escape;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static void *allocate(void *context, size_t size) {
  hn_page *page = context;
  size += sizeof(block);
  block *new = size <= page->room && (++page->calls % 256 || now() < page->deadline) ? malloc(size) : NULL;
  if (!new) siglongjmp(*escape, 1);
  *new = (block){.next = page->blocks, .size = size};
  if (new->next) new->next->previous = new;
  page->blocks = new;
  page->room -= size;
  return new->bytes;
}

static void deallocate(void *context, void *pointer) {
  if (!pointer) return;
  hn_page *page = context;
  block *old = (block *)((char *)pointer - offsetof(block, bytes));
  *(old->previous ? &old->previous->next : &page->blocks) = old->next;
  if (old->next) old->next->previous = old->previous;
  page->room += old->size;
  free(old);
}

static void escape_abort(int number) {
  if (escape) siglongjmp(*escape, 1);
}

hn_page *hn_page_parse(const char *html, size_t count, double seconds, size_t bytes) {
  hn_page *page = calloc(1, sizeof *page);
  if (!page) return NULL;
  *page = (hn_page){.room = bytes, .deadline = now() + seconds};
  GumboOptions options = kGumboDefaultOptions;
  options.allocator = allocate;
  options.deallocator = deallocate;
  options.userdata = page;
  options.max_errors = 0;

  struct sigaction before, action = {.sa_handler = escape_abort};
  sigaction(SIGABRT, &action, &before);
  sigjmp_buf here;
  escape = &here;
  if (!sigsetjmp(here, 1)) page->output = gumbo_parse_with_options(&options, html ? html : "", count);
  escape = NULL;
  sigaction(SIGABRT, &before, NULL);
  if (page->output) return page;
  hn_page_free(page);
  return NULL;
}

const GumboNode *hn_page_root(const hn_page *page) { return page->output->root; }

void hn_page_free(hn_page *page) {
  while (page->blocks) deallocate(page, page->blocks->bytes);
  free(page);
}

long hn_convert(const char *charset, const char *input, size_t count, char *output, size_t capacity) {
  iconv_t converter = iconv_open("UTF-8", charset);
  if (converter == (iconv_t)-1) return -1;
  char *from = (char *)input, *to = output;
  while (count && iconv(converter, &from, &count, &to, &capacity) == (size_t)-1 && errno != E2BIG && capacity >= 3) {
    to = (char *)memcpy(to, "\xEF\xBF\xBD", 3) + 3;
    capacity -= 3;
    from++;
    count--;
  }
  iconv(converter, NULL, NULL, &to, &capacity);
  iconv_close(converter);
  return to - output;
}
