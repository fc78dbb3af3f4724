"""Publishes and reads through psycopg, with bound parameters, and prints what it saw."""

import json
import sys

import psycopg
from psycopg.types.json import Jsonb

with psycopg.connect(sys.argv[1], prepare_threshold=None) as db:

    def value(sql, *params):
        return db.execute(sql, params).fetchone()[0]

    one = value("select notify.publish(%s, %s, %s, key => %s, revision => %s)", "py", "note", Jsonb({"title": "one"}), "1", 1)
    value("select notify.publish_many(%s, %s, %s)", ["py", "bob"], "note", Jsonb({"title": "two"}))
    db.commit()
    page = value("select notify.feed(%s, page_size => %s, unread => %s)", "py", 1, True)
    rest = value("select notify.feed(%s, cursor => %s)", "py", page["next_cursor"])
    seen = {
        "titles": [item["title"] for item in page["items"] + rest["items"]],
        "marked": value("select notify.mark_read(%s, %s)", "py", [one]),
        "marked_as_text": value("select notify.mark_seen(%s, %s)", "py", [item["id"] for item in page["items"]]),
        "unread": value("select unread from notify.counts(%s, cap => %s)", "py", 99),
        "rest": value("select notify.mark_all_read(%s, %s)", "py", page["as_of"]),
        "rows": value("select count(*) from notify.inbox where recipient = %s", "py"),
    }
    print(json.dumps(seen))
