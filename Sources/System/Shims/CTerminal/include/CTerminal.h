// The screen and the keyboard, through ncursesw, much of which is macros that Swift cannot call.
#include <stdbool.h>

typedef enum {
  HN_KEY_NONE, HN_KEY_CHARACTER, HN_KEY_UNKNOWN, HN_KEY_RESIZE, HN_KEY_UP, HN_KEY_DOWN, HN_KEY_LEFT,
  HN_KEY_RIGHT, HN_KEY_HOME, HN_KEY_END, HN_KEY_PAGE_UP, HN_KEY_PAGE_DOWN, HN_KEY_ENTER, HN_KEY_BACKSPACE,
  HN_KEY_DELETE, HN_KEY_BACK_TAB, HN_KEY_HELP, HN_KEY_WORD_LEFT, HN_KEY_WORD_RIGHT, HN_KEY_ERASE_WORD,
  HN_KEY_DELETE_WORD, HN_KEY_PASTE_START, HN_KEY_PASTE_END,
} hn_key;

typedef struct {
  bool bold, dim, italic, underline, reverse, accent;
} hn_style;

/// Takes over the terminal. `accent` is a colour's number, or -1. False if the terminal cannot do it.
bool hn_screen_open(int accent);

/// Gives the terminal back as it was, until `hn_screen_resume`.
void hn_screen_leave(void);
void hn_screen_resume(void);

/// Leaves, stops as Ctrl-Z does, and resumes once continued.
void hn_screen_suspend(void);

int hn_screen_rows(void);
int hn_screen_columns(void);

/// Starts a row afresh; `hn_screen_add` goes on from there.
void hn_screen_start_row(int row);
void hn_screen_add(const char *text, hn_style style);

/// Sends the changes to the terminal. A negative row hides the cursor.
void hn_screen_show(int cursor_row, int cursor_column);

/// Makes the next `hn_screen_show` send everything.
void hn_screen_invalidate(void);

/// The next key, without waiting.
hn_key hn_screen_read(unsigned *character);

/// Waits for a key, a signal, `wake_descriptor` or the time. False if the terminal has gone.
bool hn_screen_wait(int wake_descriptor, int timeout_ms);
