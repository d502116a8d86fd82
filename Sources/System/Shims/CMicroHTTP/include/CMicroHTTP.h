// libmicrohttpd, opened on first use. Swift cannot call its variadic entry or see its constants.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct hn_server hn_server;
typedef struct hn_exchange hn_exchange;

typedef enum { HN_BODY_WHOLE, HN_BODY_TOO_LARGE, HN_BODY_UNSIZED } hn_body_state;

typedef struct {
  int socket;
  const char *method;
  /// The path and query, as they were sent.
  const char *target;
  hn_body_state body_state;
  const unsigned char *body;
  size_t body_count;
} hn_server_request;

typedef struct {
  /// It is listening already, and is the server's from now on.
  int socket;
  unsigned connection_limit;
  unsigned idle_seconds;
  size_t head_limit;
  size_t body_limit;
  void *context;
  /// Runs on the connection's own thread, and must call `hn_server_respond` once.
  void (*answer)(void *context, hn_exchange *exchange, hn_server_request request);
  /// A socket is still open when its closing is told.
  void (*note_connection)(void *context, int socket, bool is_open);
} hn_server_options;

bool hn_server_library_is_there(void);

/// NULL if it cannot start.
hn_server *hn_server_start(hn_server_options options);

/// Closes every connection, and waits for the answers that are being worked on.
void hn_server_stop(hn_server *server);

void hn_server_visit_headers(hn_exchange *exchange, void *context,
                             void (*visit)(void *context, const char *name, const char *value));

/// `headers` has names and values by turns, each ended by a zero, and then an empty name.
void hn_server_respond(hn_exchange *exchange, unsigned status, const char *headers, const unsigned char *body,
                       size_t body_count);

/// The same, with a file's first `count` bytes as the body. The descriptor stays the caller's.
void hn_server_respond_with_file(hn_exchange *exchange, unsigned status, const char *headers, int file, size_t count);
