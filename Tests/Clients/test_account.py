import itertools
import json
import re
import stat
import threading
from pathlib import Path

import pexpect
import pytest
from conftest import BINARY, fixture_items
from website import NAME, PASSWORD, SUBMIT_FORM, TOKEN, Website, comment_form, login_page

QUESTION = "the draft: "
TEXT = "A *fine* point & more: 1+1=2 é\n\n  code <b>"
EDITOR = """#!/bin/sh
cp "$1" "$HOME/shown"
[ ! -f "$HOME/typed" ] || { cat "$HOME/typed" "$HOME/shown" > "$1"; rm "$HOME/typed"; }
"""


def answering(answer):
    return lambda own: answer


def redirect(target):
    return answering((302, {"Location": target}))


def as_usual(own):
    return own()


def cut_after_acting(own):
    own()


@pytest.fixture
def site():
    with Website(item for item in fixture_items() if "by" in item) as site:
        yield site
        assert [entry for entry in site.log if "creating" in entry["fields"]] == []
        site.shutdown()


@pytest.fixture
def visitor(archive, site):
    archive.use_stand_in(fixture_items())
    editor = archive.folder / "editor"
    editor.write_text(EDITOR)
    editor.chmod(0o755)
    del archive.environment["HNARCHIVE_NOW"]
    archive.environment |= {
        "HNARCHIVE_SITE_URL": site.url,
        "HNARCHIVE_SITE_DELAY": "0",
        "EDITOR": str(editor),
    }
    archive.environment |= {"TERM": "xterm", "LANG": "C.UTF-8", "NO_COLOR": "1"}
    return archive


@pytest.fixture
def member(visitor, site):
    assert visitor.attempt("login", NAME, input=PASSWORD + "\r\n").returncode == 0
    site.log.clear()

    def publish(item):
        visitor.change_stand_in(items=[item], now=item["time"] + 60)

    site.on_post = publish
    return visitor


def cookie_file(archive):
    return archive.folder / ".local/state/hnarchive/cookie"


def spawn(archive, *words):
    return pexpect.spawn(
        BINARY,
        [*map(str, words)],
        env=archive.environment,
        encoding="utf-8",
        timeout=60,
        dimensions=(30, 200),
    )


def converse(archive, *words, typing=None, answers=("y",)):
    """Returns the exit code and all that the terminal showed."""
    if typing is not None:
        (archive.folder / "typed").write_text(typing + "\n")
    child, shown = spawn(archive, *words), ""
    for answer in answers:
        child.expect_exact(QUESTION)
        shown += child.before
        child.sendline(answer)
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus, shown + child.before


def drafts(archive):
    return [(draft["text"], draft["maybe_sent"]) for draft in archive.rows("drafts")]


def fails(done, code, cause):
    assert (done.returncode, cause in done.stderr) == (code, True), done.stderr


def test_login_keeps_only_the_cookie_and_only_in_its_file(visitor, site):
    child = spawn(visitor, "login", NAME.upper())
    child.expect("Password")
    child.sendline(PASSWORD)
    child.expect(pexpect.EOF)
    assert (f"Logged in as {NAME}." in child.before, "p&ss" in child.before) == (True, False)
    assert site.log[-1]["fields"] == {"goto": "news", "acct": NAME.upper(), "pw": PASSWORD}
    assert stat.S_IMODE(cookie_file(visitor).stat().st_mode) == 0o600
    assert visitor.run("config", "get", "username") == NAME + "\n"

    visitor.run("vote", 9)
    visitor.run("sync", "--upvoted")
    visitor.run("backup", visitor.folder / "copy.db")
    files = [file for file in visitor.folder.rglob("*") if file.is_file()]
    assert [file for file in files if TOKEN.encode() in file.read_bytes()] == [cookie_file(visitor)]
    assert [file for file in files if PASSWORD.encode() in file.read_bytes()] == []

    site.log.clear()
    visitor.run("logout")
    fails(visitor.attempt("vote", 9), 1, "not logged in")
    assert (cookie_file(visitor).exists(), site.log) == (False, [])


@pytest.mark.parametrize(
    ("tricks", "cause", "requests"),
    [
        ([], "the name or the password is wrong", 2),
        ([as_usual, answering('Validation required. <div class="g-recaptcha"></div>')], "login --cookie", 2),
        ([answering(login_page().split("</form>")[0])], "nothing more was sent", 1),
        (
            [answering(login_page().replace('"login"', '"https://evil.example/login"'))],
            "nothing more was sent",
            1,
        ),
    ],
    ids=["bad password", "captcha", "only the sign-up form", "a form that leads elsewhere"],
)
def test_a_login_that_fails_keeps_nothing(visitor, site, tricks, cause, requests):
    site.tricks["login"] = list(tricks)
    fails(visitor.attempt("login", NAME, input="wrong\n"), 1, cause)
    assert (cookie_file(visitor).exists(), len(site.log)) == (False, requests)


def test_a_login_form_without_a_place_to_go_to_gets_one(visitor, site):
    site.tricks["login"] = [answering(login_page().replace('name="goto"', 'name="other"'))]
    assert visitor.attempt("login", NAME, input=PASSWORD + "\n").returncode == 0
    assert (site.log[1]["fields"]["goto"], cookie_file(visitor).exists()) == ("news", True)


def test_a_votes_requests_keep_a_distance(member, site):
    member.run("vote", 9, "--site-delay", "0.3")
    gaps = [later["time"] - earlier["time"] for earlier, later in itertools.pairwise(site.log)]
    assert len(gaps) == 2 and min(gaps) >= 0.3


def test_a_browsers_cookie_is_taken_as_people_copy_it(visitor):
    visitor.run("config", "set", "username", "other")
    for pasted in (f"{NAME}&{TOKEN}", f' "{NAME}%26{TOKEN}" ', f"Cookie: a=b&c; user={NAME}&{TOKEN}; d=e"):
        assert visitor.attempt("login", "--cookie", input=pasted).stdout == f"Logged in as {NAME}.\n"
    assert visitor.run("config", "get", "username") == "other\n"
    for words, pasted, code in [([], f"{NAME}&old{TOKEN}", 1), ([], TOKEN, 2), ([f"{NAME}&{TOKEN}"], "", 2)]:
        done = visitor.attempt("login", "--cookie", *words, input=pasted)
        assert (done.returncode, TOKEN in done.stderr) == (code, False)


def test_the_cookie_goes_to_its_own_site_alone(member, site):
    with Website([]) as other:
        for page, words in [("item", ["vote", 9]), ("upvoted", ["sync", "--upvoted"])]:
            site.tricks[page] = [redirect(other.url + "/news")]
            assert member.attempt(*words).returncode != 0
        site.tricks["item"] = [lambda own: own().replace("href='vote", f"href='{other.url}/vote")]
        fails(member.attempt("vote", 9), 1, "nothing more was sent")
        fails(member.attempt("vote", 9, "--site-url", other.url), 1, "the cookie is not sent")
        member.environment["http_proxy"] = other.url
        member.run("vote", 9)
        assert other.log == []
        other.shutdown()
    for url in ("http://site.invalid", "http://127.0.0.1.site.invalid", "http://127.0.0.1\\@site.invalid"):
        fails(member.attempt("login", NAME, "--site-url", url, input="x"), 2, "must be https")


@pytest.mark.parametrize(
    ("command", "page", "marks"), [("vote", "vote", "votes"), ("favorite", "fave", "favorites")]
)
def test_a_mark_is_set_once_and_confirmed(member, site, command, page, marks):
    for flags, wanted in [([], {10}), (["--undo"], set())]:
        site.log.clear()
        assert [member.rows(command, 10, *flags)[0]["changed"] for _ in range(2)] == [True, False]
        assert (getattr(site, marks), site.pages()) == (wanted, ["item", page, "item", "item"])


@pytest.mark.parametrize(
    ("id", "tricks", "code", "cause", "pages"),
    [
        (1, {}, 1, "is your own", "item"),
        (99, {}, 1, "no item 99", "item"),
        (9, {"item": [answering("<h1>We have moved</h1>")]}, 1, "/item?id=9", "item"),
        (9, {"item": [answering((429, {}))]}, 75, "turning away", "item"),
        (
            9,
            {"item": [answering("Sorry, we're not able to serve your requests this quickly.")]},
            75,
            "turning",
            "item",
        ),
        (9, {"vote": [answering("Can't make that vote.")]}, 1, "Can't make that vote", "item vote"),
        (9, {"vote": [answering(login_page("You have to be logged in"))]}, 1, "hnarchive login", "item vote"),
        (9, {"vote": [redirect("news")]}, 1, "has not taken the vote", "item vote item"),
        (9, {"vote": [cut_after_acting]}, 0, "", "item vote item"),
    ],
)
def test_a_vote_that_meets_trouble(member, site, id, tricks, code, cause, pages):
    site.tricks = {page: list(each) for page, each in tricks.items()}
    fails(member.attempt("vote", id), code, cause)
    assert site.pages() == pages.split()


def test_an_expired_cookie_is_named_by_every_command(member, site):
    site.token = "another"
    for words in (["vote", 9], ["favorite", 9], ["sync", "--upvoted"]):
        fails(member.attempt(*words), 1, "hnarchive login")
    for words in (["reply", 9], ["submit"]):
        code, shown = converse(member, *words, answers=[])
        assert (code, "hnarchive login" in shown) == (1, True)
    assert site.pages() == ["item", "item", "upvoted", "item", "submit"]


def test_upvoted_resumes_keeps_its_pace_and_then_stops_early(member, site):
    site.upvoted = {"stories": [20, 16, 12, 9, 8, 7, 6, 5], "comments": [17, 10]}
    member.run("bookmarks", "add", 9, "--note", "Mine")
    member.run("bookmarks", "add", 7)
    member.run("bookmarks", "remove", 7)
    member.run("sync", "--upvoted", "--limit", 4)
    assert sorted(member.ids("bookmarks", "tag:upvoted")) == [9, 12, 16, 20]

    site.log.clear()
    site.upvoted["stories"].insert(0, 26)
    member.run("sync", "--upvoted", "--site-delay", 0.3)
    assert [entry["fields"].get("p") for entry in site.log] == ["2", "3", None, None]
    assert min(later["time"] - earlier["time"] for earlier, later in itertools.pairwise(site.log)) > 0.2
    assert sorted(member.ids("bookmarks", "tag:upvoted")) == [5, 6, 8, 9, 10, 12, 16, 17, 20, 26]
    assert member.ids("bookmarks", "mine") == [9]

    site.log.clear()
    site.upvoted["stories"].remove(20)
    site.upvoted["stories"][:0] = [20, 29, 28, 27, 4]
    assert member.rows("sync", "--upvoted")[0]["bookmarked"] == 4
    assert len(site.log) == 3


def test_upvoted_outlasts_throttling_and_follows_no_odd_link(member, site):
    site.upvoted["stories"] = [20, 16, 12, 9]
    site.tricks["upvoted"] = [lambda own: own().replace('href="upvoted?', 'href="logout?')]
    fails(member.attempt("sync", "--upvoted"), 1, "nothing more was sent")
    site.tricks["upvoted"] = [as_usual, answering((429, {}))]
    fails(member.attempt("sync", "--upvoted"), 75, "slow down")
    fails(member.attempt("sync", "--upvoted"), 75, "left alone")
    assert (site.pages(), member.ids("bookmarks")) == (["upvoted"] * 3, [20, 16, 12])


def test_a_reply_is_shown_sent_once_and_archived(member, site):
    code, shown = converse(member, "reply", 10, typing=TEXT)
    assert "#| How do you back it up while it's being written to?" in (member.folder / "shown").read_text()
    assert (code, "point & more: 1+1=2" in shown, "/item?id=101" in shown) == (0, True, True), shown
    assert [entry["fields"]["text"] for entry in site.log if entry["page"] == "comment"] == [TEXT]
    assert (101 in member.ids("show", 9), drafts(member)) == (True, [])


def test_nothing_is_sent_without_a_yes_on_a_terminal(member, site):
    for words in (["reply", 9], ["submit", "https://a.example", "--title", "A"]):
        fails(member.attempt(*words, input="y\n"), 2, "needs a terminal")
    assert site.log == []
    for answers in (["n"], [""], ["yeah no", "e", "n"]):
        assert converse(member, "reply", 9, typing=None if drafts(member) else TEXT, answers=answers)[0] == 0
        assert drafts(member) == [(TEXT, False)]

    member.environment["VISUAL"] = "read -r line; true"
    typed_ahead = spawn(member, "reply", 9)
    typed_ahead.send("for the editor\ny\n")
    typed_ahead.expect_exact(QUESTION)
    typed_ahead.sendeof()
    typed_ahead.expect("Not sent")
    del member.environment["VISUAL"]
    converse(member, "reply", 9, answers=["delete"])
    assert (drafts(member), set(site.pages())) == ([], {"item"})


@pytest.mark.parametrize(
    ("trick", "code", "cause", "is_in_doubt"),
    [
        (answering("Unknown or expired link."), 1, "form had expired", False),
        (redirect("x?fnid=1&fnop=comment-toofast"), 75, "posting too fast", False),
        (answering("You're posting too fast. Please slow down."), 75, "posting too fast", False),
        (answering("Sorry, you can't comment here."), 1, "can't comment here", False),
        (redirect("login?goto=news"), 1, "hnarchive login", False),
        (answering((503, {})), 75, "turning away", True),
        (answering("<h1>Something new</h1>"), 1, "/item?id=9", True),
        (redirect("somewhere"), 1, "not known whether", True),
    ],
)
def test_a_reply_that_is_not_taken_stays_a_draft(member, site, trick, code, cause, is_in_doubt):
    site.tricks["comment"] = [trick]
    ended, shown = converse(member, "reply", 9, typing=TEXT)
    assert (ended, cause in shown) == (code, True), shown
    assert (drafts(member), site.pages()) == ([(TEXT, is_in_doubt)], ["item", "item", "comment"])
    ended, shown = converse(member, "reply", 9)
    assert (ended, "no clear answer" in shown, len(site.posts()), drafts(member)) == (0, is_in_doubt, 1, [])


@pytest.mark.parametrize("times", [1, 2])
def test_the_confirmation_page_is_answered_once(member, site, times):
    page = "Please confirm that this is\nyour comment by submitting it one more time." + comment_form(
        9, "confirmed"
    )
    site.tricks = {
        "comment": [redirect("x?fnid=1&fnop=commconfirm"), answering(page)][:times],
        "x": [answering(page)],
    }
    code, _ = converse(member, "reply", 9, typing=TEXT)
    assert site.pages().count("comment") == 2
    assert (code, len(site.posts()), len(drafts(member))) == ((0, 1, 0) if times == 1 else (1, 0, 1))


def test_a_closed_thread_opens_no_editor(member, site):
    site.closed = {9}
    code, shown = converse(member, "reply", 9, answers=[])
    assert (code, "takes no replies" in shown, (member.folder / "shown").exists(), drafts(member)) == (
        1,
        True,
        False,
        [],
    )


@pytest.mark.parametrize(
    ("words", "page"), [(["reply", 9], "comment"), (["submit", "https://new.example", "--title", "New"], "r")]
)
@pytest.mark.parametrize("trick", [cut_after_acting, answering(None)], ids=["posted", "lost"])
def test_a_connection_that_is_cut_never_sends_again(member, site, words, page, trick):
    site.tricks[page] = [trick]
    code, shown = converse(member, *words, typing=TEXT if page == "comment" else None)
    assert site.pages().count(page) == 1
    if trick is cut_after_acting:
        assert (code, "Posted" in shown, drafts(member)) == (0, True, [])
    else:
        assert (code, "not among your newest" in shown, drafts(member)[0][1]) == (1, True, True)


def test_a_post_that_lands_after_a_time_out_is_found_by_the_next_try(member, site):
    gave_up, landed = threading.Event(), threading.Event()

    def late(own):
        gave_up.wait(60)
        own()
        landed.set()

    site.tricks["comment"] = [late]
    assert converse(member, "reply", 9, "--timeout", 1, typing=TEXT)[0] == 1
    gave_up.set()
    assert landed.wait(60)
    code, shown = converse(member, "reply", 9, answers=[])
    assert (code, "did get through" in shown, site.pages().count("comment"), drafts(member)) == (
        0,
        True,
        1,
        [],
    )


@pytest.mark.parametrize(
    ("first", "second"), [("https://a.example/one", "https://a.example/two"), ("Yes.", "Yes, httpd")]
)
def test_a_lost_reply_is_not_taken_for_an_earlier_one(member, site, first, second):
    converse(member, "reply", 9, typing=first)
    site.tricks["comment"] = [answering(None)]
    code, shown = converse(member, "reply", 9, typing=second)
    assert (code, "unless it is item 101" in shown, drafts(member)) == (1, True, [(second, True)])


def test_a_refusal_does_not_end_the_doubt_about_an_earlier_try(member, site):
    site.tricks["comment"] = [cut_after_acting, redirect("x?fnop=comment-toofast")]
    site.tricks["threads"] = [answering(site.listing([]))] * 3
    assert [converse(member, "reply", 9, typing=text)[0] for text in (TEXT, None)] == [1, 75]
    assert drafts(member) == [(TEXT, True)]
    assert "did get through" in converse(member, "reply", 9, answers=[])[1]
    assert (len(site.posts()), drafts(member)) == (1, [])


def test_a_link_that_the_member_has_just_posted_keeps_its_new_title_as_a_draft(member, site):
    codes = [
        converse(member, "submit", "https://new.example", "--title", title)[0] for title in ("A", "Better")
    ]
    assert (codes, [draft["title"] for draft in member.rows("drafts")]) == ([0, 1], ["Better"])


def test_stories_without_a_link_have_a_draft_each_and_a_lenient_heading(member):
    for title in ("It's one", "Two", "It's one"):
        converse(member, "submit", "--title", title, answers=["n"])
    assert sorted(draft["title"] for draft in member.rows("drafts")) == ["It's one", "Two"]
    assert "hnarchive submit --title 'It'\\''s one'" in member.run("drafts")
    for heading in (
        "URL: https://a.example\r\ntitle: A long one",
        "\ufeffTitle: A long\none\nURL: https://a.example",
    ):
        Path(member.rows("drafts")[0]["path"]).write_text(heading + "\n\nBody")
        read = {(draft["title"], draft.get("url"), draft["text"]) for draft in member.rows("drafts")}
        assert ("A long one", "https://a.example", "Body") in read


def test_a_story_is_checked_and_submitted(member, site):
    code, shown = converse(
        member, "submit", "https://new.example/?a=1&b=2", "--title", "x" * 81, answers=["y", "n"]
    )
    assert (code, "81 characters" in shown, "r" in site.pages()) == (0, True, False)
    site.tricks["r"] = [answering(f"<table><tr><td>That's not a valid title.<br>{SUBMIT_FORM}</table>")]
    code, shown = converse(member, "submit", "https://new.example/?a=1&b=2", "--title", "Ä & b")
    assert (code, '"That\'s not a valid title."' in shown, len(drafts(member))) == (1, True, 1)
    assert converse(member, "submit", "https://new.example/?a=1&b=2")[0] == 0
    assert [(post["title"], post["url"]) for post in site.posts()] == [
        ("Ä & b", "https://new.example/?a=1&b=2")
    ]
    assert (member.ids("search", "site:new.example"), drafts(member)) == ([101], [])


@pytest.mark.parametrize("id", [9, 1], ids=["another's", "an old one of the member's"])
def test_a_duplicate_link_is_shown_first_and_not_taken_for_the_post(member, site, id):
    code, shown = converse(member, "submit", site.items[id]["url"], "--title", site.items[id]["title"])
    assert re.match(rf"Earlier submissions of this link:\s+{id}: ", shown)
    assert (code, "nothing was posted" in shown, f"/item?id={id}" in shown) == (1, True, True)
    assert (site.posts(), len(drafts(member))) == ([], 1)


def test_the_readers_keys(member, site):
    reader = spawn(member, "browse", 9)
    reader.expect("SQLite")
    for key, words in [("v", "Upvoted"), ("+", "favourite"), ("V", "back your vote")]:
        reader.send(key)
        reader.expect(words)
    assert (site.votes, site.favorites) == (set(), {9})
    (member.folder / "typed").write_text("From the reader\n")
    reader.send("C")
    reader.expect_exact(QUESTION)
    reader.sendline("y")
    reader.expect("Posted")
    assert [(post["parent"], post["text"]) for post in site.posts()] == [(9, "From the reader")]
    (member.folder / "typed").write_text("Given up\n")
    reader.send("C")
    reader.expect_exact(QUESTION)
    reader.sendintr()
    reader.expect("stopped")
    reader.send("S")
    reader.expect("Nothing was written")
    reader.send("Q")
    reader.expect(pexpect.EOF)


def test_no_server_can_act_for_the_member(member, site):
    server = member.serve("--fetch")
    assert {server.post(path, {"id": 9}).status for path in ("/vote", "/favorite", "/reply", "/submit")} == {
        405
    }
    hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize"}
    lines = [json.dumps(hello), json.dumps(hello | {"id": 2, "method": "tools/list"})]
    tools = json.loads(member.attempt("mcp", input="\n".join(lines)).stdout.splitlines()[1])["result"][
        "tools"
    ]
    assert ({tool["annotations"]["readOnlyHint"] for tool in tools}, site.log) == ({True}, [])
