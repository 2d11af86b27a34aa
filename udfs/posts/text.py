"""A post's text, topics and language, as plain as their author meant them."""

import html
import re
from functools import lru_cache

from udfs.posts.post import LONGEST_NAME, BadRecord

_MOST_TAGS = 1000
_ENTITY = re.compile(r"&#?\w{1,31};")
_LINE_END = re.compile(r"<br\b[^<>]*>|</(?:li|h\d|blockquote|pre)>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_LANGUAGE_CODE = re.compile(r"([a-z]{2,3})(?:[-_].*)?")
_WITHDRAWN_CODES = {"in": "id", "iw": "he", "ji": "yi"}
_NO_LANGUAGE = re.compile(r"und|zxx|art|mul|mis|nan|xx|q[a-t][a-z]")


def unescaped(text: str) -> str:
    """With HTML entities decoded. They need their semicolon, so `?a=1&copy=2` is left alone."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def text_of_html(markup: str) -> str:
    """The text of HTML that a server has already sanitised."""
    lines = _LINE_END.sub("\n", markup.replace("</p>", "\n\n"))
    return unescaped(_TAG.sub("", lines)).strip()


def topic_lines(topics: list[str]) -> str | None:
    """Given topics in the form of `POSTS`."""
    joined = "\n".join(topics)
    if len(joined) > LONGEST_NAME and max(map(len, topics)) > LONGEST_NAME:
        raise BadRecord(f"a topic is longer than {LONGEST_NAME} characters")
    if joined.count("\n") >= len(topics) or "" in topics:
        joined = "\n".join(" ".join(topic.split()) for topic in topics if topic.strip())
    return joined or None


def tags_beside(tags: list[str], text: str) -> str | None:
    """As given topics, the hashtags that a network lists for a post but its text does not hold."""
    if len(tags) > _MOST_TAGS:
        raise BadRecord(f"more than {_MOST_TAGS} tags")
    lower = text.lower()
    spelt = dict.fromkeys(f"#{tag.removeprefix('#')}" for tag in tags)
    return topic_lines([tag for tag in spelt if tag.lower() not in lower])


@lru_cache(1024)
def language(name: str | None) -> str | None:
    """The ISO 639 code for a tag such as "pt-BR", or for an English name."""
    if not name:
        return None
    if tag := _LANGUAGE_CODE.fullmatch(name.strip().lower()):
        return None if _NO_LANGUAGE.fullmatch(tag[1]) else _WITHDRAWN_CODES.get(tag[1], tag[1])
    from babel import Locale  # Slow to import, and few files spell their languages out.

    wanted = name.partition("(")[0].strip().title()
    codes = (code for code, spelt in Locale("en").languages.items() if spelt == wanted)
    return language(next(codes, None))
