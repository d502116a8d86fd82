// Preloaded, this makes Linux behave as macOS does in two ways.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stddef.h>
#include <sys/file.h>

// There, as on NFS and SMB, flock's locks and fcntl's shut each other out.
int flock(int descriptor, int operation) {
  short type = operation & LOCK_EX ? F_WRLCK : operation & LOCK_SH ? F_RDLCK : F_UNLCK;
  struct flock whole = {.l_type = type, .l_whence = SEEK_SET};
  return fcntl(descriptor, operation & LOCK_NB ? F_OFD_SETLK : F_OFD_SETLKW, &whole);
}

// Apple's SQLite starts in defensive mode, and keeps its log files.
int sqlite3_open_v2(const char *name, sqlite3 **database, int flags, const char *vfs) {
  __typeof__(sqlite3_open_v2) *own = dlsym(RTLD_NEXT, "sqlite3_open_v2");
  int code = own(name, database, flags, vfs), on = 1;
  if (code != SQLITE_OK) return code;
  sqlite3_db_config(*database, SQLITE_DBCONFIG_DEFENSIVE, on, NULL);
  sqlite3_file_control(*database, "main", SQLITE_FCNTL_PERSIST_WAL, &on);
  return code;
}
