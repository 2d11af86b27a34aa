"""Which column holds what, by the names that exports usually give them."""

import re
from collections.abc import Sequence

from udfs.posts.post import BadRecord, shown
from udfs.posts.settings import InputSettings

# For each role, its names without case or punctuation, the most telling first.
_USUAL_NAMES = {
    "text": "extendedtweetfulltext fulltext rawcontent text tweettext tweet content posttext "
    "recordtext message body status post tweets tweetcontent comment caption renderedcontent",
    "author": "useridstr userid authorid accountid fromuserid authordid did",
    "handle": "screenname userscreenname username userusername authorusername authorhandle handle "
    "userhandle twitterhandle accountacct acct author user fromuser account authorname "
    "accountname name",
    "id": "idstr tweetid statusid postid id uri",
    "time": "timestampms createdat tweetcreatedat tweetcreated recordcreatedat timestamp datetime "
    "created createdutc createdtime createdatutc datecreated createddate creationdate publishdate "
    "publishedat published postedat postedtime posted tweettime tweetdate tweettimestamp postdate "
    "dateutc timeutc timestamputc datetimeutc utc epoch unixtime ts date time",
    "date": "date tweetdate postdate createddate dateutc day",
    "clock": "time tweettime posttime createdtime timeutc hour",
    "zone": "timezone tz zone",
    "lang": "lang language tweetlanguage tweetlang",
    "point": "coordinates tweetcoord geocoordinatescoordinates geo place",
    "latitude": "latitude lat geolat",
    "longitude": "longitude lon lng long geolon",
    "country": "countrycode placecountrycode geocountrycode country geocountry",
    "state": "state geostate",
    "city": "city geocity placefullname geofullname placename",
    "location": "userlocation authorlocation userreportedlocation accountlocation tweetlocation "
    "location region place",
    "repost_of": "repostof retweetedstatusid retweetedtweetid referencedtweetsretweetedid "
    "retweetstatusid retweettweetid retweetid",
    "is_repost": "isretweet isrepost retweet",
    "visibility": "visibility",
    "protected": "protected userprotected authorprotected",
    "sensitive": "possiblysensitive sensitive",
    "account_created": "usercreatedat usercreated authorcreatedat accountcreatedat "
    "accountcreationdate",
    "followers": "followerscount followers userfollowerscount userfollowers followercount "
    "authorpublicmetricsfollowerscount accountfollowers accountfollowerscount",
    "following": "friendscount followingcount following userfriendscount userfriends "
    "authorpublicmetricsfollowingcount accountfollowing accountfollowingcount",
}
_NOT_SPELT = re.compile(r"[\W_]+")


class MissingColumn(BadRecord):
    """A header lacks a column that every post needs."""


class Columns:
    """The positions that could play each role, best first."""

    def __init__(self, header: Sequence[str], settings: InputSettings) -> None:
        self.header = header
        self._keys = [_key(name) for name in header]
        self._roles = {
            role: [self._keys.index(name) for name in names.split() if name in self._keys]
            for role, names in _USUAL_NAMES.items()
        }
        if settings.text_column:
            self._roles["text"] = [self._position(settings.text_column)]
        if settings.author_column:
            self._roles |= {"author": [], "handle": [self._position(settings.author_column)]}
        if settings.id_column:
            self._roles["id"] = [self._position(settings.id_column)]
        self.times = self._times(settings.time_column)
        self._require(text=self.all("text"), author=self.all("author", "handle"), time=self.times)

    def all(self, *roles: str) -> list[int]:
        return [position for role in roles for position in self._roles[role]]

    def first(self, role: str) -> int | None:
        return next(iter(self._roles[role]), None)

    def names_in_use(self) -> list[str]:
        positions = {*self.all(*self._roles), *(at for way in self.times for at in way)}
        return [self.header[at] for at in sorted(positions)]

    def _times(self, named: str | None) -> list[tuple[int, ...]]:
        """Each way to get a time: a column, or columns to join with spaces."""
        if named:
            names = [named] if _key(named) in self._keys else named.split("+")
            return [tuple(map(self._position, names))]
        ways: list[tuple[int, ...]] = [(position,) for position in self.all("time")]
        ways += [(date, clock) for date in self.all("date") for clock in self.all("clock")]
        return ways + [(*way, zone) for way in ways for zone in self.all("zone")]

    def _position(self, name: str) -> int:
        if name in self.header:
            return self.header.index(name)
        if _key(name) not in self._keys:
            raise MissingColumn(f"no column is named {shown(name)}; {self._listing()}")
        return self._keys.index(_key(name))

    def _require(self, **found: Sequence[object]) -> None:
        if missing := [role for role, positions in found.items() if not positions]:
            flags = " and ".join(f"--{role}-column" for role in missing)
            raise MissingColumn(
                f"no column for the {' or '.join(missing)} ({self._listing()}): give {flags}"
            )

    def _listing(self) -> str:
        names = [shown(name) for name in self.header if name]
        return "found " + (", ".join(names[:20]) or "none") + ", ..." * (len(names) > 20)


def _key(name: str) -> str:
    return _NOT_SPELT.sub("", name.lower())
