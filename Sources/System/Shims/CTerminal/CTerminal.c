#define _XOPEN_SOURCE_EXTENDED 1
#define NCURSES_WIDECHAR 1
#include "CTerminal.h"

#include <curses.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#ifndef A_ITALIC
#define A_ITALIC A_UNDERLINE
#endif

// Our own key codes start well above those that terminfo hands out.
enum { OWN_KEYS = KEY_MAX + 2000 };

// Sequences that terminfo lacks, or that terminals send whatever it says.
static const struct {
  const char *sequence;
  hn_key key;
} sequences[] = {
    {"\033[200~", HN_KEY_PASTE_START}, {"\033[201~", HN_KEY_PASTE_END}, {"\033b", HN_KEY_WORD_LEFT},
    {"\033f", HN_KEY_WORD_RIGHT},      {"\033[1;5D", HN_KEY_WORD_LEFT}, {"\033[1;5C", HN_KEY_WORD_RIGHT},
    {"\033[1;3D", HN_KEY_WORD_LEFT},   {"\033[1;3C", HN_KEY_WORD_RIGHT}, {"\033\177", HN_KEY_ERASE_WORD},
    {"\033d", HN_KEY_DELETE_WORD},     {"\033[H", HN_KEY_HOME},         {"\033[F", HN_KEY_END},
    {"\033[1~", HN_KEY_HOME},          {"\033[4~", HN_KEY_END},         {"\033[A", HN_KEY_UP},
    {"\033[B", HN_KEY_DOWN},           {"\033[C", HN_KEY_RIGHT},        {"\033[D", HN_KEY_LEFT},
};

static bool has_accent;
static volatile sig_atomic_t is_asked_to_suspend;

static void note_suspend(int number) { is_asked_to_suspend = 1; }

static void catch_suspend(void) {
  struct sigaction action = {.sa_handler = note_suspend};
  sigaction(SIGTSTP, &action, NULL);
}

static void bracket_pastes(bool on) {
  fputs(on ? "\033[?2004h" : "\033[?2004l", stdout);
  fflush(stdout);
}

bool hn_screen_open(int accent) {
  // Set first, so that ncurses leaves the signal to us: it would not turn bracketed paste off.
  catch_suspend();
  if (!newterm(NULL, stdout, stdin)) return false;
  if (!tigetstr("cup")) {
    endwin();
    return false;
  }
  raw();
  noecho();
  nonl();
  keypad(stdscr, TRUE);
  nodelay(stdscr, TRUE);
  idlok(stdscr, TRUE);
  set_escdelay(25);
  typeahead(-1);
  for (unsigned i = 0; i < sizeof sequences / sizeof *sequences; i++) {
    define_key(sequences[i].sequence, 0);
    define_key(sequences[i].sequence, OWN_KEYS + sequences[i].key);
  }
  // The terminal's own foreground and background stay, so that light and dark themes both work.
  has_accent = accent >= 0 && has_colors() && start_color() == OK && use_default_colors() == OK &&
               init_pair(1, (short)accent, -1) == OK;
  bracket_pastes(true);
  return true;
}

void hn_screen_leave(void) {
  bracket_pastes(false);
  endwin();
  signal(SIGTSTP, SIG_DFL);
}

void hn_screen_resume(void) {
  catch_suspend();
  refresh();
  bracket_pastes(true);
}

void hn_screen_suspend(void) {
  hn_screen_leave();
  kill(0, SIGTSTP);
  hn_screen_resume();
}

int hn_screen_rows(void) { return LINES; }

int hn_screen_columns(void) { return COLS; }

void hn_screen_start_row(int row) {
  attrset(A_NORMAL);
  move(row, 0);
  clrtoeol();
}

void hn_screen_add(const char *text, hn_style style) {
  attrset((style.bold ? A_BOLD : 0) | (style.dim ? A_DIM : 0) | (style.italic ? A_ITALIC : 0) |
          (style.underline ? A_UNDERLINE : 0) | (style.reverse ? A_REVERSE : 0) |
          (style.accent && has_accent ? COLOR_PAIR(1) : 0));
  addstr(text);
}

void hn_screen_show(int cursor_row, int cursor_column) {
  // A hidden cursor rests on the last row, which is where a screen reader looks for news.
  move(cursor_row < 0 ? LINES - 1 : cursor_row, cursor_column);
  if (cursor_row < 0) curs_set(0);
  refresh();
  if (cursor_row >= 0) curs_set(1);
}

void hn_screen_invalidate(void) { clearok(curscr, TRUE); }

// An unknown escape sequence must not be taken for Esc and a few letters.
static bool skip_sequence(void) {
  wint_t next;
  int kind = get_wch(&next);
  if (kind == ERR) return false;
  if (kind == KEY_CODE_YES || next != '[') {
    if (kind == KEY_CODE_YES) ungetch((int)next); else unget_wch((wchar_t)next);
    return false;
  }
  while (get_wch(&next) == OK && (next < 0x40 || next > 0x7E)) {}
  return true;
}

hn_key hn_screen_read(unsigned *character) {
  wint_t code;
  int kind = get_wch(&code);
  if (kind == ERR) return HN_KEY_NONE;
  *character = code;
  if (kind == OK) return code == 033 && skip_sequence() ? HN_KEY_UNKNOWN : HN_KEY_CHARACTER;
  switch (code) {
    case KEY_RESIZE: return HN_KEY_RESIZE;
    case KEY_UP: return HN_KEY_UP;
    case KEY_DOWN: return HN_KEY_DOWN;
    case KEY_LEFT: return HN_KEY_LEFT;
    case KEY_RIGHT: return HN_KEY_RIGHT;
    case KEY_HOME: return HN_KEY_HOME;
    case KEY_END: return HN_KEY_END;
    case KEY_PPAGE: return HN_KEY_PAGE_UP;
    case KEY_NPAGE: return HN_KEY_PAGE_DOWN;
    case KEY_ENTER: return HN_KEY_ENTER;
    case KEY_BACKSPACE: return HN_KEY_BACKSPACE;
    case KEY_DC: return HN_KEY_DELETE;
    case KEY_BTAB: return HN_KEY_BACK_TAB;
    case KEY_F(1): return HN_KEY_HELP;
    default: return code > OWN_KEYS ? (hn_key)(code - OWN_KEYS) : HN_KEY_UNKNOWN;
  }
}

bool hn_screen_wait(int wake_descriptor, int timeout_ms) {
  struct pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {wake_descriptor, POLLIN, 0}};
  poll(sources, 2, timeout_ms);
  if (is_asked_to_suspend) {
    is_asked_to_suspend = 0;
    hn_screen_suspend();
  }
  return !(sources[0].revents & (POLLHUP | POLLERR | POLLNVAL));
}
