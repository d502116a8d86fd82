#include "CArchive.h"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#define FUNCTIONS(X)                                                                                  \
  X(read_new) X(read_free) X(read_open) X(read_next_header) X(read_data) X(error_string) X(format)    \
  X(read_support_filter_gzip) X(read_support_filter_bzip2) X(read_support_filter_xz)                  \
  X(read_support_filter_zstd) X(read_support_format_zip_streamable) X(read_support_format_tar)        \
  X(read_support_format_raw) X(read_support_format_empty) X(entry_pathname) X(entry_pathname_utf8)    \
  X(entry_filetype)

static struct {
#define DECLARE(name) __typeof__(archive_##name) *name;
  FUNCTIONS(DECLARE)
  bool loaded;
} library;

struct hn_unpacker {
  struct archive *archive;
  hn_packed_source *source;
  void *context;
  bool is_open;
};

static void load(void) {
#ifdef __APPLE__
  void *handle = dlopen("/usr/lib/libarchive.2.dylib", RTLD_LAZY);
#else
  void *handle = dlopen("libarchive.so.13", RTLD_LAZY);
#endif
  if (!handle) return;
#define LOOK_UP(name) \
  if (!(library.name = dlsym(handle, "archive_" #name))) return;
  FUNCTIONS(LOOK_UP)
  library.loaded = true;
}

static la_ssize_t read_packed(struct archive *archive, void *context, const void **block) {
  hn_unpacker *unpacker = context;
  return unpacker->source(unpacker->context, block);
}

bool hn_unpacker_library_is_there(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return library.loaded;
}

hn_unpacker *hn_unpacker_open(hn_packed_source *source, void *context) {
  hn_unpacker *unpacker = hn_unpacker_library_is_there() ? malloc(sizeof *unpacker) : NULL;
  struct archive *archive = unpacker ? library.read_new() : NULL;
  if (!archive) {
    free(unpacker);
    return NULL;
  }
  *unpacker = (hn_unpacker){archive, source, context, false};
  library.read_support_filter_gzip(archive);
  library.read_support_filter_bzip2(archive);
  library.read_support_filter_xz(archive);
  library.read_support_filter_zstd(archive);
  library.read_support_format_zip_streamable(archive);
  library.read_support_format_tar(archive);
  library.read_support_format_raw(archive);
  library.read_support_format_empty(archive);
  unpacker->is_open = library.read_open(archive, unpacker, NULL, read_packed, NULL) >= ARCHIVE_WARN;
  return unpacker;
}

void hn_unpacker_close(hn_unpacker *unpacker) {
  library.read_free(unpacker->archive);
  free(unpacker);
}

hn_entry_kind hn_unpacker_next(hn_unpacker *unpacker, const char **name) {
  struct archive_entry *entry;
  int code = unpacker->is_open ? library.read_next_header(unpacker->archive, &entry) : ARCHIVE_FATAL;
  if (code == ARCHIVE_EOF) return HN_ENTRY_END;
  if (code != ARCHIVE_OK && code != ARCHIVE_WARN) return HN_ENTRY_FAILED;
  if (library.format(unpacker->archive) == ARCHIVE_FORMAT_RAW) return HN_ENTRY_STREAM;
  *name = library.entry_pathname_utf8(entry);
  if (!*name) *name = library.entry_pathname(entry);
  return library.entry_filetype(entry) == AE_IFREG ? HN_ENTRY_FILE : HN_ENTRY_OTHER;
}

ptrdiff_t hn_unpacker_read(hn_unpacker *unpacker, void *bytes, size_t count) {
  return library.read_data(unpacker->archive, bytes, count);
}

const char *hn_unpacker_error(hn_unpacker *unpacker) { return library.error_string(unpacker->archive); }
