// libgumbo with limits on time and memory, which it has none of, and iconv, since it reads only UTF-8.
#include <gumbo.h>
#include <stddef.h>

typedef struct hn_page hn_page;

/// Returns NULL if parsing passes either limit, or trips one of gumbo's assertions.
/// `html` must outlive the page. Only one thread may parse at a time.
hn_page *hn_page_parse(const char *html, size_t count, double seconds, size_t bytes);
const GumboNode *hn_page_root(const hn_page *page);
void hn_page_free(hn_page *page);

/// Converts to UTF-8, with U+FFFD for invalid bytes. `output` needs four bytes for each of `input`, and four
/// more. Returns the length, or -1 if the charset is unknown.
long hn_convert(const char *charset, const char *input, size_t count, char *output, size_t capacity);
