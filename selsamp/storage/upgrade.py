"""Journals of earlier format versions, in today's terms."""

import hashlib
from typing import Any

Event = dict[str, Any]


def from_version_1(header: Event, events: list[Event]) -> tuple[Event, list[Event]]:
    """The same study in version 2, line for line. A damaged line stays damaged."""
    domain = {k: header[k] for k in ("kind", "columns", "low", "high") if k in header}
    study = hashlib.sha256(repr(header).encode()).hexdigest()[:12]
    task = {"values": True} if header.get("labels") == "values" else {}
    upgraded: list[Event] = []
    doubt = None
    for event in events:
        match event:
            case {"event": "label", "id": name, "label": label}:
                # Version 1 kept labels already cleaned, so they are taken as they are.
                upgraded.append(dict(event="answer", by="copy", ids=[name], answers=[label]))
            case {"event": "add", "labels": labels}:
                rest = {key: value for key, value in event.items() if key != "labels"}
                upgraded.append(rest | dict(answers=labels))
            case {"event": "doubt", "share": doubt}:
                upgraded.append(event | dict(event="note"))
            case {"event": "ask"}:
                upgraded.append(event | dict(doubt=doubt))
                doubt = None
            case _:
                upgraded.append(event)
    return dict(journal="selsamp", version=2, study=study, domain=domain, task=task), upgraded
