#include "CMicroHTTP.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FUNCTIONS(X)                                                                                          \
  X(start_daemon) X(stop_daemon) X(get_connection_info) X(get_connection_values) X(lookup_connection_value)   \
  X(create_response_from_buffer) X(add_response_header) X(queue_response) X(destroy_response)              \
  X(create_response_from_fd)

enum { LARGEST_BODY_IN_MEMORY = 1 << 20 };

static struct {
#define DECLARE(name) __typeof__(MHD_##name) *name;
  FUNCTIONS(DECLARE)
  bool loaded;
} mhd;

struct hn_server {
  hn_server_options options;
  struct MHD_Daemon *daemon;
};

struct hn_exchange {
  struct MHD_Connection *connection;
  unsigned char *body;
  size_t count, capacity;
  bool has_begun, is_answered;
  char target[];
};

typedef struct {
  void *context;
  void (*visit)(void *, const char *, const char *);
} header_visitor;

static void load(void) {
#ifdef __APPLE__
  // dyld searches neither of Homebrew's folders, and would look for a bare name in the current one.
  const char *names[] = {"/opt/homebrew/lib/libmicrohttpd.12.dylib", "/usr/local/lib/libmicrohttpd.12.dylib"};
#else
  const char *names[] = {"libmicrohttpd.so.12"};
#endif
  void *library = NULL;
  for (size_t i = 0; !library && i < sizeof names / sizeof *names; i++) library = dlopen(names[i], RTLD_LAZY);
  if (!library) return;
#define LOOK_UP(name) \
  if (!(mhd.name = dlsym(library, "MHD_" #name))) return;
  FUNCTIONS(LOOK_UP)
  mhd.loaded = true;
}

bool hn_server_library_is_there(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return mhd.loaded;
}

static int socket_of(struct MHD_Connection *connection) {
  return mhd.get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

// Only this callback sees the target before the library decodes it.
static void *begin_exchange(void *unused, const char *target, struct MHD_Connection *connection) {
  if (!target) target = "";
  hn_exchange *exchange = calloc(1, sizeof *exchange + strlen(target) + 1);
  if (!exchange) return NULL;
  exchange->connection = connection;
  strcpy(exchange->target, target);
  return exchange;
}

static void end_exchange(void *unused, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode reason) {
  hn_exchange *exchange = *state;
  if (exchange) free(exchange->body);
  free(exchange);
  *state = NULL;
}

static hn_body_state expect_body(hn_exchange *exchange, size_t limit) {
  if (mhd.lookup_connection_value(exchange->connection, MHD_HEADER_KIND, "Transfer-Encoding")) return HN_BODY_UNSIZED;
  const char *length = mhd.lookup_connection_value(exchange->connection, MHD_HEADER_KIND, "Content-Length");
  unsigned long long count = length ? strtoull(length, NULL, 10) : 0;
  if (count > limit || (count && !(exchange->body = malloc(count)))) return HN_BODY_TOO_LARGE;
  exchange->capacity = count;
  return HN_BODY_WHOLE;
}

// Called once for the head, once for each part of the body, and once at its end.
static enum MHD_Result take_request(void *context, struct MHD_Connection *connection, const char *path,
                                    const char *method, const char *version, const char *data, size_t *count,
                                    void **state) {
  hn_server_options *options = &((hn_server *)context)->options;
  hn_exchange *exchange = *state;
  if (!exchange) return MHD_NO;
  hn_body_state body_state = HN_BODY_WHOLE;
  if (!exchange->has_begun) {
    exchange->has_begun = true;
    body_state = expect_body(exchange, options->body_limit);
    if (body_state == HN_BODY_WHOLE) return MHD_YES;
  } else if (*count) {
    if (*count > exchange->capacity - exchange->count) return MHD_NO;
    memcpy(exchange->body + exchange->count, data, *count);
    exchange->count += *count;
    *count = 0;
    return MHD_YES;
  }
  hn_server_request request = {socket_of(connection), method, exchange->target, body_state, exchange->body, exchange->count};
  options->answer(options->context, exchange, request);
  return exchange->is_answered ? MHD_YES : MHD_NO;
}

static void note_connection(void *context, struct MHD_Connection *connection, void **unused,
                            enum MHD_ConnectionNotificationCode code) {
  hn_server_options *options = &((hn_server *)context)->options;
  options->note_connection(options->context, socket_of(connection), code == MHD_CONNECTION_NOTIFY_STARTED);
}

hn_server *hn_server_start(hn_server_options options) {
  hn_server *server = hn_server_library_is_there() ? malloc(sizeof *server) : NULL;
  if (!server) return NULL;
  server->options = options;
  // In a pool of threads, one slow answer would stall the other connections of its thread.
  unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
  server->daemon = mhd.start_daemon(
      flags, 0, NULL, NULL, take_request, server,
      MHD_OPTION_LISTEN_SOCKET, options.socket,
      MHD_OPTION_CONNECTION_LIMIT, options.connection_limit,
      MHD_OPTION_CONNECTION_TIMEOUT, options.idle_seconds,
      MHD_OPTION_CONNECTION_MEMORY_LIMIT, options.head_limit,
      MHD_OPTION_THREAD_STACK_SIZE, (size_t)4 << 20,
      MHD_OPTION_URI_LOG_CALLBACK, begin_exchange, NULL,
      MHD_OPTION_NOTIFY_COMPLETED, end_exchange, NULL,
      MHD_OPTION_NOTIFY_CONNECTION, note_connection, server,
      MHD_OPTION_END);
  if (server->daemon) return server;
  free(server);
  return NULL;
}

void hn_server_stop(hn_server *server) {
  mhd.stop_daemon(server->daemon);
  free(server);
}

static enum MHD_Result visit_header(void *context, enum MHD_ValueKind kind, const char *name, const char *value) {
  header_visitor *visitor = context;
  visitor->visit(visitor->context, name, value ? value : "");
  return MHD_YES;
}

void hn_server_visit_headers(hn_exchange *exchange, void *context,
                             void (*visit)(void *context, const char *name, const char *value)) {
  header_visitor visitor = {context, visit};
  mhd.get_connection_values(exchange->connection, MHD_HEADER_KIND, visit_header, &visitor);
}

// A file without a name that holds the bytes, or -1.
static int spool(const unsigned char *bytes, size_t count) {
  FILE *file = tmpfile();
  if (!file) return -1;
  int descriptor = fwrite(bytes, 1, count, file) == count && fflush(file) == 0 ? dup(fileno(file)) : -1;
  fclose(file);
  return descriptor;
}

// Takes over the descriptor.
static struct MHD_Response *response_from_file(int descriptor, size_t count) {
  struct MHD_Response *response = mhd.create_response_from_fd(count, descriptor);
  if (!response) close(descriptor);
  return response;
}

static void queue(hn_exchange *exchange, unsigned status, const char *headers, struct MHD_Response *response) {
  if (!response) return;
  while (*headers) {
    const char *value = headers + strlen(headers) + 1;
    mhd.add_response_header(response, headers, value);
    headers = value + strlen(value) + 1;
  }
  exchange->is_answered = mhd.queue_response(exchange->connection, status, response) == MHD_YES;
  mhd.destroy_response(response);
}

// A large body waits for its client in a file, so that memory does not grow with the clients that read slowly.
void hn_server_respond(hn_exchange *exchange, unsigned status, const char *headers, const unsigned char *body,
                       size_t count) {
  int descriptor = count > LARGEST_BODY_IN_MEMORY ? spool(body, count) : -1;
  queue(exchange, status, headers,
        descriptor < 0 ? mhd.create_response_from_buffer(count, (void *)body, MHD_RESPMEM_MUST_COPY)
                       : response_from_file(descriptor, count));
}

void hn_server_respond_with_file(hn_exchange *exchange, unsigned status, const char *headers, int file, size_t count) {
  int descriptor = fcntl(file, F_DUPFD_CLOEXEC, 0);
  if (descriptor >= 0) queue(exchange, status, headers, response_from_file(descriptor, count));
}
