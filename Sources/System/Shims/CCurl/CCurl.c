#include "CCurl.h"

#define CURL_DISABLE_TYPECHECK
#define CURL_DISABLE_DEPRECATION
#include <curl/curl.h>
#include <dlfcn.h>
#include <errno.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define FUNCTIONS(X)                                                                                      \
  X(global_init) X(easy_init) X(easy_cleanup) X(easy_setopt) X(easy_getinfo) X(easy_strerror) X(multi_init) \
  X(multi_cleanup) X(multi_setopt) X(multi_add_handle) X(multi_remove_handle) X(multi_perform)            \
  X(multi_poll) X(multi_info_read)

static struct {
#define DECLARE(name) __typeof__(curl_##name) *name;
  FUNCTIONS(DECLARE)
  bool loaded;
} curl;

typedef struct transfer {
  struct transfer *previous, *next;
  CURL *easy;
  long token;
  hn_outcome refusal;
  bool (*allows_address)(const unsigned char *, size_t);
  bool is_private;
  char *member_cookie, *security_policy, *linked_tag;
  unsigned char *body;
  size_t count, capacity, limit;
  int file, file_error;
  char error[CURL_ERROR_SIZE];
} transfer;

struct hn_session {
  CURLM *multi;
  transfer *transfers;
  transfer *reported;
  char certificates[];
};

static void load(void) {
#ifdef __APPLE__
  // dyld would look for a bare name in the current folder.
  const char *names[] = {"/usr/lib/libcurl.4.dylib"};
#else
  const char *names[] = {"libcurl.so.4", "libcurl-gnutls.so.4"};
#endif
  void *library = NULL;
  for (size_t i = 0; !library && i < sizeof names / sizeof *names; i++) library = dlopen(names[i], RTLD_LAZY);
  if (!library) return;
#define LOOK_UP(name) \
  if (!(curl.name = dlsym(library, "curl_" #name))) return;
  FUNCTIONS(LOOK_UP)
  curl.loaded = curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

static size_t save(transfer *t, const char *data, size_t count) {
  long status = 0;
  curl.easy_getinfo(t->easy, CURLINFO_RESPONSE_CODE, &status);
  bool failed = status == 200 && t->count == 0 && ftruncate(t->file, 0) != 0;
  t->count += count;
  // An error page is no part of the file.
  for (size_t done = 0; (status == 200 || status == 206) && done < count && !failed;) {
    ssize_t written = write(t->file, data + done, count - done);
    if (written >= 0) done += written;
    failed = written < 0 && errno != EINTR;
  }
  if (!failed) return count;
  t->refusal = HN_NOT_WRITTEN;
  t->file_error = errno;
  return 0;
}

static size_t receive(char *data, size_t size, size_t count, void *context) {
  transfer *t = context;
  count *= size;
  if (count > t->limit - t->count) {
    t->refusal = HN_TOO_LARGE;
    return 0;
  }
  if (t->file >= 0) return save(t, data, count);
  if (t->count + count > t->capacity) {
    size_t capacity = 2 * (t->count + count) < t->limit ? 2 * (t->count + count) : t->limit;
    unsigned char *body = realloc(t->body, capacity);
    if (!body) return 0;
    t->body = body;
    t->capacity = capacity;
  }
  if (count) memcpy(t->body + t->count, data, count);
  t->count += count;
  return count;
}

// Copies the line's value into `kept`, if the header has this name and its value starts with `prefix`.
static void keep_header(char **kept, const char *line, size_t count, const char *name, const char *prefix) {
  size_t start = strlen(name);
  if (count <= start || strncasecmp(line, name, start)) return;
  while (start < count && line[start] == ' ') start++;
  if (count - start < strlen(prefix) || strncmp(line + start, prefix, strlen(prefix))) return;
  free(*kept);
  *kept = strndup(line + start, count - start);
}

static size_t receive_header(char *line, size_t size, size_t count, void *context) {
  transfer *t = context;
  count *= size;
  if (t->is_private) keep_header(&t->member_cookie, line, count, "Set-Cookie:", "user=");
  keep_header(&t->security_policy, line, count, "Content-Security-Policy:", "");
  keep_header(&t->linked_tag, line, count, "X-Linked-Etag:", "");
  return count;
}

// Called for every connection, after name resolution and after each redirect.
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *target) {
  transfer *t = context;
  bool allowed = false;
  if (target->family == AF_INET) {
    allowed = t->allows_address((unsigned char *)&((struct sockaddr_in *)&target->addr)->sin_addr, 4);
  } else if (target->family == AF_INET6) {
    allowed = t->allows_address((unsigned char *)&((struct sockaddr_in6 *)&target->addr)->sin6_addr, 16);
  }
  if (allowed) return socket(target->family, target->socktype, target->protocol);
  t->refusal = HN_ADDRESS_REFUSED;
  return CURL_SOCKET_BAD;
}

static void discard(hn_session *session, transfer *t) {
  if (!t) return;
  *(t->previous ? &t->previous->next : &session->transfers) = t->next;
  if (t->next) t->next->previous = t->previous;
  curl.multi_remove_handle(session->multi, t->easy);
  curl.easy_cleanup(t->easy);
  free(t->member_cookie);
  free(t->security_policy);
  free(t->linked_tag);
  free(t->body);
  free(t);
}

hn_session *hn_session_open(long max_connections, const char *certificates) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  hn_session *session = curl.loaded ? calloc(1, sizeof *session + strlen(certificates) + 1) : NULL;
  if (!session) return NULL;
  strcpy(session->certificates, certificates);
  if (!(session->multi = curl.multi_init())) {
    free(session);
    return NULL;
  }
  curl.multi_setopt(session->multi, CURLMOPT_MAXCONNECTS, max_connections);
  return session;
}

void hn_session_close(hn_session *session) {
  while (session->transfers) discard(session, session->transfers);
  curl.multi_cleanup(session->multi);
  free(session);
}

bool hn_session_add(hn_session *session, const hn_request *request, long token) {
  transfer *t = calloc(1, sizeof *t);
  if (!t || !(t->easy = curl.easy_init())) {
    free(t);
    return false;
  }
  t->token = token;
  t->is_private = request->is_private;
  t->file = request->file;
  t->limit = request->size_limit;
  t->allows_address = request->allows_address;
  if ((t->next = session->transfers)) t->next->previous = t;
  session->transfers = t;

#define SET(option, value) (curl.easy_setopt(t->easy, CURLOPT_##option, value) == CURLE_OK)
  const long web = CURLPROTO_HTTP | CURLPROTO_HTTPS;
  bool ready = SET(URL, request->url) && SET(USERAGENT, request->user_agent) && SET(PRIVATE, t) &&
               SET(WRITEFUNCTION, receive) && SET(WRITEDATA, t) && SET(ERRORBUFFER, t->error) &&
               SET(HEADERFUNCTION, receive_header) && SET(HEADERDATA, t) &&
               SET(NOSIGNAL, 1L) && SET(ACCEPT_ENCODING, "") && SET(TCP_KEEPALIVE, 1L) &&
               SET(PROTOCOLS, web) && SET(REDIR_PROTOCOLS, web) &&
               SET(FOLLOWLOCATION, request->max_redirects > 0 ? 1L : 0L) &&
               SET(MAXREDIRS, request->max_redirects) && SET(TIMEOUT_MS, request->timeout_ms) &&
               SET(CONNECTTIMEOUT_MS, request->connect_timeout_ms) &&
               SET(MAXFILESIZE_LARGE, (curl_off_t)request->size_limit);
  if (ready && *session->certificates) ready = SET(CAINFO, session->certificates);
  if (ready && t->file >= 0) {
    char range[32];
    snprintf(range, sizeof range, "%zu-", request->file_size);
    ready = SET(ACCEPT_ENCODING, NULL) && (!request->file_size || SET(RANGE, range));
  }
  if (ready && t->allows_address) {
    // Through a proxy, or on a connection made for another request, the address would go unchecked.
    ready = SET(OPENSOCKETFUNCTION, open_socket) && SET(OPENSOCKETDATA, t) && SET(PROXY, "") &&
            SET(FRESH_CONNECT, 1L) && SET(FORBID_REUSE, 1L);
  }
  if (ready && request->is_private) {
    ready = SET(FOLLOWLOCATION, 0L) && SET(FRESH_CONNECT, 1L) && SET(FORBID_REUSE, 1L) &&
            SET(HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1) &&
            (!strncasecmp(request->url, "https:", strlen("https:")) || SET(PROXY, "")) &&
            (!*request->cookie || SET(COOKIE, request->cookie)) && (!*request->form || SET(COPYPOSTFIELDS, request->form));
  }
  if (ready && curl.multi_add_handle(session->multi, t->easy) == CURLM_OK) return true;
  discard(session, t);
  return false;
}

void hn_session_poll(hn_session *session, int wake_descriptor, int timeout_ms) {
  struct curl_waitfd wake = {.fd = wake_descriptor, .events = CURL_WAIT_POLLIN};
  int running;
  curl.multi_poll(session->multi, &wake, 1, timeout_ms, NULL);
  curl.multi_perform(session->multi, &running);
}

size_t hn_session_received(const hn_session *session) {
  size_t count = 0;
  for (const transfer *t = session->transfers; t; t = t->next) count += t->count;
  return count;
}

bool hn_session_next(hn_session *session, hn_reply *reply) {
  discard(session, session->reported);
  session->reported = NULL;
  int left;
  CURLMsg *message = curl.multi_info_read(session->multi, &left);
  if (!message) return false;

  transfer *t;
  curl_off_t retry_after = 0;
  CURLcode code = message->data.result;
  *reply = (hn_reply){0};
  curl.easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &t);
  curl.easy_getinfo(t->easy, CURLINFO_RESPONSE_CODE, &reply->status);
  curl.easy_getinfo(t->easy, CURLINFO_RETRY_AFTER, &retry_after);
  curl.easy_getinfo(t->easy, CURLINFO_CONTENT_TYPE, &reply->content_type);
  curl.easy_getinfo(t->easy, CURLINFO_REDIRECT_URL, &reply->redirect_url);
  curl.easy_getinfo(t->easy, CURLINFO_TOTAL_TIME, &reply->seconds);
  double seconds_until_sending = 0;
  curl.easy_getinfo(t->easy, CURLINFO_PRETRANSFER_TIME, &seconds_until_sending);
  bool has_no_connection = code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_HOST;
  reply->was_sent = seconds_until_sending > 0 && !has_no_connection;
  reply->member_cookie = t->member_cookie;
  reply->security_policy = t->security_policy;
  reply->linked_tag = t->linked_tag;
  if (code == CURLE_FILESIZE_EXCEEDED) t->refusal = HN_TOO_LARGE;
  reply->token = t->token;
  hn_outcome failure = t->refusal == HN_DONE ? HN_FAILED : t->refusal;
  reply->outcome = code == CURLE_OK ? HN_DONE : failure;
  reply->error = t->error[0] ? t->error : curl.easy_strerror(code);
  if (t->file_error) reply->error = strerror(t->file_error);
  reply->retry_after = (long)retry_after;
  reply->body = t->body;
  reply->body_count = t->body ? t->count : 0;
  session->reported = t;
  return true;
}
