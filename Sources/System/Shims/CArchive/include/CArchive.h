// libarchive, opened on first use: it brings a dozen other libraries, and only a packed file needs it.
#include <stdbool.h>
#include <stddef.h>

typedef struct hn_unpacker hn_unpacker;

/// Points `block` at the next packed bytes, which stay there until the next call. Returns their count, 0 at the end,
/// or -1 for a failure.
typedef ptrdiff_t hn_packed_source(void *context, const void **block);

typedef enum {
  HN_ENTRY_FILE,
  /// The one stream of a file that is only compressed, which has no name.
  HN_ENTRY_STREAM,
  /// A folder or a link.
  HN_ENTRY_OTHER,
  HN_ENTRY_END,
  HN_ENTRY_FAILED
} hn_entry_kind;

bool hn_unpacker_library_is_there(void);

/// NULL if libarchive cannot be loaded.
hn_unpacker *hn_unpacker_open(hn_packed_source *source, void *context);
void hn_unpacker_close(hn_unpacker *unpacker);

/// Moves to the next entry. `name` is good until the next call, and may be NULL.
hn_entry_kind hn_unpacker_next(hn_unpacker *unpacker, const char **name);

/// Reads from the entry. Returns the count of bytes, 0 at its end, or less for a failure.
ptrdiff_t hn_unpacker_read(hn_unpacker *unpacker, void *bytes, size_t count);

/// Why the last call failed; may be NULL.
const char *hn_unpacker_error(hn_unpacker *unpacker);
