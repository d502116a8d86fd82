"""An invented site on loopback, in the markup of the real one. `tricks` makes it misbehave."""

import html
import http.server
import threading
import time
from urllib.parse import parse_qsl, quote, urlsplit

NAME, PASSWORD, TOKEN = "user_fern", "p&ss+wo=rd é%41", "s3cretT0ken"
FIELDS = '<input type="text" name="acct"><input type="password" name="pw"><input type="submit" value="go">'
SUBMIT_FORM = """<form action="/r" method="post"><input type="hidden" name="fnid" value="f1">
<input type="hidden" name="fnop" value="submit-page"><input name="title"><input type="url" name="url">
<textarea name="text"></textarea><input type="submit" value="submit"></form>"""


def login_page(message=""):
    """The sign-up form comes first, to catch a client that takes the first form."""
    sign_up = (
        f'<form action="login" method="post"><input type="hidden" name="creating" value="t">{FIELDS}</form>'
    )
    hidden = '<input type="hidden" name="goto" value="news">'
    return (
        f'{message}<b>Create Account</b>{sign_up}<form action="login" method="post">{hidden}{FIELDS}</form>'
    )


def comment_form(parent, hmac):
    hidden = {"parent": parent, "goto": f"item?id=9#{parent}", "hmac": hmac}
    inputs = "".join(f'<input type="hidden" name="{name}" value="{value}">' for name, value in hidden.items())
    return f'<form action="comment" method="post">{inputs}<textarea name="text"></textarea></form>'


class Website(http.server.ThreadingHTTPServer):
    def __init__(self, items):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.items = {item["id"]: item for item in items}
        self.votes, self.favorites, self.upvoted = set(), set(), {"stories": [], "comments": []}
        self.token, self.auth, self.closed = TOKEN, 0, set()
        # By page: functions that answer in the site's place, each once. They can call its own answer.
        self.tricks = {}
        self.log, self.on_post = [], lambda item: None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def pages(self):
        return [entry["page"] for entry in self.log]

    def posts(self):
        return [item for item in self.items.values() if item["id"] > 100]

    def signed_in(self, body):
        top = f'<span class="pagetop"><a id="me" href="user?id={NAME}">{NAME}</a></span>'
        return f'<table id="hnmain"><tr><td>{top}</td></tr><tr id="bigbox"><td>{body}</td></tr></table>'

    def rows(self, item, more=""):
        id = item["id"]
        used = " nosee" if id in self.votes else ""
        arrow = (
            f"<a id='up_{id}' class='clicky{used}' href='vote?id={id}&amp;how=up&amp;auth=a{self.auth}'></a>"
        )
        undo = "&amp;un=t" if id in self.favorites else ""
        age = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(item["time"]))
        facts = f'<a class="hnuser">{item["by"]}</a><span class="age" title="{age} {item["time"]}"></span>'
        facts += f'<a href="fave?id={id}{undo}&amp;auth=a{self.auth}">favorite</a>'
        votes = f'<td class="votelinks">{"*" if item["by"] == NAME else arrow}</td>'
        if item["type"] == "comment":
            head = f'<span class="comhead">{facts}<a href="item?id={item["parent"]}">parent</a></span>'
            body = f'<td>{head}<div class="commtext c00">{item["text"]}</div></td></tr>'
        else:
            title = f'<span class="titleline"><a href="{item.get("url", "")}">{item["title"]}</a></span>'
            body = f'<td>{title}</td></tr><tr><td class="subtext">{facts}</td></tr>'
        return f'<tr class="athing" id="{id}">{votes}{body}<tr><td>{more}</td></tr>'

    def listing(self, items, more=""):
        return self.signed_in(f"<table>{''.join(map(self.rows, items))}</table>{more}")

    def post(self, **fields):
        item = {"id": max(100, *self.items) + 1, "by": NAME, "time": int(time.time()), **fields}
        self.items[item["id"]] = item
        self.on_post(item)

    def answer(self, page, fields, is_post, is_member):
        """Returns a body, or a status and headers."""
        if page == "login":
            if not is_post:
                return login_page()
            if (fields["acct"].lower(), fields["pw"]) != (NAME, PASSWORD):
                return login_page("Bad login.")
            return 302, {
                "Location": fields["goto"],
                "Set-Cookie": f"user={NAME}&{self.token}; Secure; HttpOnly",
            }
        if not is_member:
            public = '<span class="pagetop"><a href="login?goto=news">login</a></span>'
            return {"item": public, "news": public, "upvoted": "Can't display that."}.get(page, login_page())
        return getattr(self, "page_" + page)(fields)

    def page_news(self, _):
        return self.listing([self.items[1]])

    def page_item(self, fields):
        id = int(fields["id"])
        if id not in self.items:
            return "No such item."
        self.auth += 1
        form = "" if id in self.closed else comment_form(id, f"h{self.auth}")
        return self.signed_in(f'<table class="fatitem">{self.rows(self.items[id], form)}</table>')

    def page_vote(self, fields):
        return self.toggle(self.votes, fields, fields["how"] == "up")

    def page_fave(self, fields):
        return self.toggle(self.favorites, fields, "un" not in fields)

    def toggle(self, marks, fields, is_on):
        if fields["auth"] != f"a{self.auth}":
            return "User mismatch."
        (marks.add if is_on else marks.discard)(int(fields["id"]))
        return 302, {"Location": "news"}

    def page_comment(self, fields):
        if fields["hmac"] not in (f"h{self.auth}", "confirmed"):
            return "Unknown or expired link."
        text = html.escape(fields["text"]).replace("\n\n", "<p>")
        self.post(type="comment", parent=int(fields["parent"]), text=text)
        return 302, {"Location": fields["goto"]}

    def page_submit(self, _):
        return f'<table id="hnmain"><tr id="bigbox"><td>{SUBMIT_FORM}</td></tr></table>'

    def page_r(self, fields):
        for item in self.items.values():
            if item.get("url") == fields["url"]:
                return 302, {"Location": f"item?id={item['id']}"}
        self.post(type="story", title=fields["title"], url=fields["url"], text=fields["text"])
        return 302, {"Location": "/newest"}

    def page_threads(self, _):
        return self.listing([item for item in self.posts() if item["type"] == "comment"])

    def page_submitted(self, _):
        return self.listing([item for item in self.posts() if item["type"] == "story"])

    def page_upvoted(self, fields):
        ids, number = self.upvoted["comments" if "comments" in fields else "stories"], int(fields.get("p", 1))
        query = "&amp;".join(
            f"{name}={quote(str(value))}" for name, value in (fields | {"p": number + 1}).items()
        )
        more = f'<a class="morelink" href="upvoted?{query}">More</a>' if ids[3 * number :] else ""
        return self.listing([self.items[id] for id in ids[3 * number - 3 : 3 * number]], more)


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        site, target = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        page, fields = target.path[1:], dict(parse_qsl(body or target.query, keep_blank_values=True))
        cookie = self.headers.get("Cookie")
        site.log.append({"page": page, "fields": fields, "cookie": cookie, "time": time.monotonic()})

        def own():
            return site.answer(page, fields, self.command == "POST", cookie == f"user={NAME}&{site.token}")

        tricks = site.tricks.get(page)
        answer = tricks.pop(0)(own) if tricks else own()
        if answer is None:
            self.close_connection = True
            return
        status, headers = (200, {}) if isinstance(answer, str) else answer
        content = answer.encode() if status == 200 else b""
        self.send_response(status)
        for name, value in {
            "Content-Type": "text/html; charset=utf-8",
            "Content-Length": len(content),
            **headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass
