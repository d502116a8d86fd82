// libcurl, opened on first use: linking it would add about 13 ms to every command, and most need no network.
// Its functions are also variadic, which Swift cannot call.
#include <stdbool.h>
#include <stddef.h>

typedef struct hn_session hn_session;

typedef struct {
  const char *url;
  const char *user_agent;
  long timeout_ms;
  long connect_timeout_ms;
  /// With 0, a redirect is not followed but reported.
  long max_redirects;
  /// The most bytes that the body may have, after decompression.
  size_t size_limit;
  /// If set, says whether a connection may be made to an address of 4 or 16 bytes.
  bool (*allows_address)(const unsigned char *address, size_t count);
  /// Whether it holds a secret. It then has a connection of its own, which libcurl never sends it on twice, and goes
  /// through a proxy only inside TLS.
  bool is_private;
  /// Empty for none.
  const char *cookie;
  /// The encoded fields of a POST; empty for a GET.
  const char *form;
  /// Unless it is -1, the body is appended to this file, which has its first `file_size` bytes already. A server that
  /// sends them again empties the file first.
  int file;
  size_t file_size;
} hn_request;

typedef enum { HN_DONE, HN_TOO_LARGE, HN_ADDRESS_REFUSED, HN_NOT_WRITTEN, HN_FAILED } hn_outcome;

/// A finished transfer. Its pointers are good until the next call on the session.
typedef struct {
  long token;
  hn_outcome outcome;
  const char *error;
  long status;
  long retry_after;
  const char *content_type;
  const char *redirect_url;
  /// The "user=…" that the reply to a private request sets; else NULL.
  const char *member_cookie;
  /// The Content-Security-Policy header, or NULL.
  const char *security_policy;
  /// The X-Linked-Etag header, also of a redirect on the way, or NULL.
  const char *linked_tag;
  /// Whether the server may have got the request.
  bool was_sent;
  double seconds;
  const unsigned char *body;
  size_t body_count;
} hn_reply;

/// `certificates` is a file of those to trust, or empty for libcurl's own. Returns NULL if libcurl cannot be loaded.
hn_session *hn_session_open(long max_connections, const char *certificates);
void hn_session_close(hn_session *session);

bool hn_session_add(hn_session *session, const hn_request *request, long token);

/// Waits until a transfer has news, `wake_descriptor` is readable or the time is up, then moves data.
void hn_session_poll(hn_session *session, int wake_descriptor, int timeout_ms);

/// The bytes that its transfers have received so far.
size_t hn_session_received(const hn_session *session);

/// Takes one finished transfer; false if there is none.
bool hn_session_next(hn_session *session, hn_reply *reply);
