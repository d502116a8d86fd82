#include "CPageParser.h"

#include <ctype.h>
#include <gumbo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// All but `hn_page_parse` runs only in the child, which has one thread.

static void *allocate(void *room, size_t size) {
  size_t *block = size + 16 <= *(size_t *)room ? malloc(size + 16) : NULL;
  if (!block) _exit(1);
  *(size_t *)room -= *block = size + 16;
  return (char *)block + 16;
}

static void deallocate(void *room, void *pointer) {
  if (!pointer) return;
  size_t *block = (size_t *)((char *)pointer - 16);
  *(size_t *)room += *block;
  free(block);
}

static void put(FILE *output, hn_record record, const char *text) { fprintf(output, "%c%s%c", record, text, 0); }

static void finish(FILE *output, hn_record record) {
  put(output, record, "");
  _exit(fflush(output) != 0);
}

static void put_name(FILE *output, const GumboElement *element) {
  if (element->tag != GUMBO_TAG_UNKNOWN) return put(output, HN_OPEN, gumbo_normalized_tagname(element->tag));
  char name[64] = "";
  GumboStringPiece tag = element->original_tag;
  for (size_t i = 1; i < tag.length && i < sizeof name; i++) {
    unsigned char letter = tag.data[i];
    if (letter >= 0x80 || !(isalnum(letter) || letter == '-')) break;
    name[i - 1] = tolower(letter);
  }
  put(output, HN_OPEN, name);
}

static void put_element(FILE *output, const GumboElement *element, int levels_left) {
  if (levels_left == 0) finish(output, HN_TOO_DEEP);
  put_name(output, element);
  fprintf(output, "%c%u%c", HN_LINE, element->start_pos.line, 0);
  for (unsigned i = 0; i < element->attributes.length; i++) {
    const GumboAttribute *attribute = element->attributes.data[i];
    put(output, HN_ATTRIBUTE_NAME, attribute->name);
    put(output, HN_ATTRIBUTE_VALUE, attribute->value);
  }
  for (unsigned i = 0; i < element->children.length; i++) {
    const GumboNode *node = element->children.data[i];
    if (node->type == GUMBO_NODE_ELEMENT) {
      put_element(output, &node->v.element, levels_left - 1);
    } else if (node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_CDATA || node->type == GUMBO_NODE_WHITESPACE) {
      put(output, HN_TEXT, node->v.text.text);
    }
  }
  put(output, HN_CLOSE, "");
}

static void parse(const char *html, size_t count, hn_page_limits limits, int descriptor) {
  // A failed assertion or a crash leaves neither a message nor a core file.
  close(STDERR_FILENO);
  const int fatal[] = {SIGABRT, SIGSEGV, SIGBUS, SIGXCPU};
  for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) signal(fatal[i], _exit);
  setrlimit(RLIMIT_CPU, &(struct rlimit){.rlim_cur = limits.seconds, .rlim_max = limits.seconds + 1});

  GumboOptions options = kGumboDefaultOptions;
  options.allocator = allocate;
  options.deallocator = deallocate;
  options.userdata = &limits.bytes;
  options.max_errors = 0;
  GumboOutput *page = gumbo_parse_with_options(&options, html ? html : "", count);
  FILE *output = fdopen(descriptor, "w");
  if (!output) _exit(1);
  put_element(output, &page->root->v.element, limits.depth);
  finish(output, HN_END);
}

pid_t hn_page_parse(const char *html, size_t count, hn_page_limits limits, int *tree) {
  int ends[2];
  if (pipe(ends) != 0) return -1;
  pid_t child = fork();
  if (child == 0) {
    // With no reading end here, the child cannot outlive a parent that was killed.
    close(ends[0]);
    parse(html, count, limits, ends[1]);
  }
  close(ends[1]);
  if (child < 0) close(ends[0]);
  *tree = ends[0];
  return child;
}
