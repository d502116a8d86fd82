// Runs libgumbo in a child process. It has no limits on time or memory, and aborts on some odd pages, and none
// of that can be caught safely in a process that has threads.
#include <stddef.h>
#include <sys/types.h>

/// The child writes the tree as records. Each is one of these bytes, then a string that ends with NUL.
typedef enum {
  /// The string is the element's name.
  HN_OPEN = '<',
  /// The line on which the element that was just opened starts.
  HN_LINE = 'l',
  HN_ATTRIBUTE_NAME = 'a',
  HN_ATTRIBUTE_VALUE = '=',
  HN_TEXT = 't',
  HN_CLOSE = '>',
  /// Nothing follows either of these. A child that has died has written neither.
  HN_TOO_DEEP = '!',
  HN_END = '.',
} hn_record;

typedef struct {
  int depth;
  unsigned seconds;
  size_t bytes;
} hn_page_limits;

/// Starts a child that parses UTF-8, and sets `tree` to the pipe that it writes to. Returns its id, or -1.
pid_t hn_page_parse(const char *html, size_t count, hn_page_limits limits, int *tree);
