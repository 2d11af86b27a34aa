"""A table's rows, mapped onto the post record."""

from collections.abc import Sequence

from udfs.places.locator import Geo, Locator
from udfs.posts.post import BadRecord, Post, derived_id, is_public
from udfs.posts.settings import InputSettings
from udfs.posts.tables import cells
from udfs.posts.tables.cells import EMPTY
from udfs.posts.tables.clock import Clock, Row
from udfs.posts.tables.columns import Columns
from udfs.posts.text import language


class RowReader:
    """Reads rows that are as wide as the header. The sample shows which columns can be trusted."""

    def __init__(
        self, columns: Columns, sample: Sequence[Row], settings: InputSettings, locator: Locator
    ) -> None:
        self.clock = Clock(columns, sample, settings)
        self._locator = locator
        texts = columns.all("text")
        self._texts = texts[: 1 + sum("full" in columns.header[at].lower() for at in texts)]
        self.has_text = not sample or any(map(self._text, sample))
        self._id = _first_exact(columns.all("id"), sample)
        self._author = _first_exact(columns.all("author"), sample)
        self._handle = columns.first("handle")
        if self._author is None and self._handle is None:
            self._author = columns.first("author")
        self._points = {at: columns.header[at].lower() for at in columns.all("point")}
        self._at = {role: at for role in _OPTIONAL if (at := columns.first(role)) is not None}
        self._has_geotag = any(
            role in self._at for role in ("latitude", "country", "state", "city")
        )

    def read(self, row: Row) -> Post | None:
        facts = {role: row[at] for role, at in self._at.items() if row[at] not in EMPTY}
        author, handle = self._account(row, facts)
        if not is_public(facts.get("visibility")):
            return None
        if "protected" in facts and cells.is_true(facts["protected"]):
            return None
        time, text = self.clock.time_of(row), self._text(row)
        own_id = "" if self._id is None else cells.id_in(row[self._id])
        return Post(
            time=time,
            id=own_id or derived_id(author, time, text.strip()),
            author=author,
            handle=handle,
            text=text,
            lang=language(facts.get("lang")),
            place=self._locator.place(self._geotag(row, facts), facts.get("location")),
            repost_of=_repost_of(facts),
            sensitive="sensitive" in facts and cells.is_true(facts["sensitive"]),
            account_created=facts.get("account_created"),
            followers=cells.count_in(facts["followers"]) if "followers" in facts else None,
            following=cells.count_in(facts["following"]) if "following" in facts else None,
        )

    def _text(self, row: Row) -> str:
        """Only long posts fill a column of full text."""
        for at in self._texts:
            if row[at] not in EMPTY:
                break
        return cells.text_in(row[at])

    def _account(self, row: Row, facts: dict[str, str]) -> tuple[str, str | None]:
        """The author and handle. What a whole user object says besides is added to `facts`."""
        author = "" if self._author is None else cells.id_in(row[self._author])
        handle = "" if self._handle is None else row[self._handle].strip()
        if cells.is_object(handle):
            user = cells.fields_in(handle)
            known = {role: user[name] for name, role in _ROLE_OF_USER_FIELD.items() if name in user}
            author, handle = author or known.pop("author", ""), known.pop("handle", "")
            facts |= known
        handle = "" if handle in EMPTY else handle.removeprefix("@")
        if not (author or handle):
            raise BadRecord("the account is empty, or is an id that a spreadsheet has rounded")
        return author or handle, handle or None

    def _geotag(self, row: Row, facts: dict[str, str]) -> Geo | None:
        for at, column in self._points.items():
            if row[at] and (point := cells.point_in(row[at], column)):
                return point
        if not self._has_geotag:
            return None
        lat, lon = (cells.degrees_in(facts.get(role, "")) for role in ("latitude", "longitude"))
        return Geo(facts.get("country"), facts.get("state"), facts.get("city"), lat, lon)


_OPTIONAL = (
    *("lang", "location", "latitude", "longitude", "country", "state", "city"),
    *("repost_of", "is_repost", "visibility", "protected", "sensitive"),
    *("account_created", "followers", "following"),
)
# Of two fields for one role, the later wins.
_ROLE_OF_USER_FIELD = {
    **{"id": "author", "idstr": "author", "did": "author"},
    **{"name": "handle", "handle": "handle", "username": "handle", "screenname": "handle"},
    **{"acct": "handle", "location": "location", "protected": "protected"},
    **{"created": "account_created", "createdat": "account_created"},
    **{"followerscount": "followers", "friendscount": "following", "followingcount": "following"},
}


def _first_exact(positions: list[int], sample: Sequence[Row]) -> int | None:
    """The first column of ids that a spreadsheet has not rounded."""
    for at in positions:
        filled = [row[at].strip() for row in sample if row[at].strip() not in EMPTY]
        is_cut = len(filled) > 1 and all(map(cells.looks_cut, filled))
        rounded = sum(not cells.id_in(cell) for cell in filled)
        if filled and not is_cut and rounded <= len(filled) // 20:
            return at
    return None


def _repost_of(facts: dict[str, str]) -> str | None:
    if "repost_of" in facts:
        return cells.id_in(facts["repost_of"])
    return "" if "is_repost" in facts and cells.is_true(facts["is_repost"]) else None
