/// The reader's keys, for its help screen and the man page.
package enum KeyGuide {
  package static let sections: [(heading: String, keys: [(String, String)])] = [
    (
      "Everywhere",
      [
        ("j k, arrows", "Next and previous"), ("Space b", "A page down and up; also the page keys"),
        ("Ctrl-D Ctrl-U", "Half a page down and up"), ("g G", "Start and end"), ("s", "Search"),
        ("U", "Undo the newest change to your bookmarks, marks, mutes or watches"),
        ("q Esc", "Back, or quit from the first screen"), ("Q Ctrl-C", "Quit"), ("Ctrl-Z", "Suspend"),
        ("? F1", "These keys"),
      ]
    ),
    (
      "On a story or a comment",
      [
        ("o", "Open the story's link, and mark it read"), ("c", "Open the page on the site"),
        ("a", "Read the saved article"), ("f", "Bookmark, or remove the bookmark"),
        ("# e", "Edit the bookmark's tags, or its note"), ("u", "Mark as read or unread"),
        ("m", "Mute its site, its author or a word"), ("F", "Fetch the thread"),
        ("y Y", "Copy the link to the site, or the story's link"), ("@", "The author's profile"),
        ("R", "Other submissions, mentions and similar stories"),
      ]
    ),
    (
      "On the site, after 'hnarchive login'",
      [
        ("v V", "Upvote, or take the vote back"), ("+ -", "Make it a favourite, or no longer one"),
        ("C", "Reply, in your editor"), ("S", "Submit a story, in your editor"),
      ]
    ),
    (
      "Lists",
      [
        ("Enter l", "Open the thread"), ("/", "Search; in Bookmarks, look in them and their notes"),
        ("Tab Shift-Tab", "Next and previous list"),
        ("1 to 9, 0", "Days, Top, New, Best, Ask, Show, Jobs, Active, Bookmarks, Catch-up"),
        ("W", "What your watches have found"), ("n N", "Next and previous day"), ("d", "Go to a date"),
        ("t", "Step the threshold: all, 100, 300, 500"), ("D", "Mark the day as read, or take that back"),
        ("r", "Load again what a sync has added"),
        ("M", "In Catch-up and Watches: mark everything as read or seen"),
      ]
    ),
    (
      "Threads",
      [
        ("h l Enter", "Fold, unfold, or either; h on a folded comment goes to its parent"),
        ("H L", "Fold all replies; unfold everything"),
        ("O", "Outline: fold each top-level comment to its first words"),
        ("B", "The biggest branches first, or the site's order again"),
        ("n N", "Next and previous top-level comment, or match; J and K ignore matches"), ("p", "The parent"),
        ("Tab Shift-Tab", "Next and previous unread comment"), ("/", "Find in the thread, or in an article"),
        ("1 to 9", "Open a numbered link"), ("] [", "The list's next and previous story"),
      ]
    ),
    (
      "Search",
      [
        ("Up Down", "Choose a hit"), ("Enter", "Open it"),
        ("Tab", "Stories, comments, both, articles or answers"),
        ("Ctrl-O", "Popular, recent, relevance, oldest or comments"),
        ("Ctrl-T", "All time, today, or the past week, month or year"),
        ("Ctrl-R Ctrl-S", "Older and newer searches; also Up in an empty box"),
        ("Ctrl-A E B F", "Move in the box; Alt-B and Alt-F move by words"),
        ("Ctrl-W U K Y", "Cut a word, to the start or to the end; put it back"),
      ]
    ),
  ]
}
