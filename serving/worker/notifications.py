"""Breaking trends, pushed to the users who care about them."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from serving.boards.edition import Entry
from serving.moderation.terms import name_key
from serving.personal.interests import audience, wanted_keys
from serving.render import location
from serving.shapes import Reason
from serving.worker.extension import Extension, Step, name_of
from serving.worker.webhooks import Delivery, deliver, key_for
from sinks.redis.allowances import claim_notifications
from sinks.redis.events import TrendEvent
from sinks.redis.profiles import Profile, Profiles

USERS_AT_ONCE = 1000


class Stand(Struct, tag=True):
    """Wait until the trend has stood for long enough."""

    event: TrendEvent


class Reach(Struct, tag=True):
    """Find one page of the users who care about one of its names, or about its category."""

    event: TrendEvent
    key: str
    after: str = ""


class Notification(Struct):
    id: str
    user_id: str
    reason: Reason


class Push(Delivery, tag=True, kw_only=True):
    notifications: list[Notification]


Work = Stand | Reach | Push


class Notifications(Extension[Work]):
    name = "notifications"
    work = Work

    def on_event(self, event: TrendEvent) -> Iterator[Step[Work]]:
        if (event.change, event.type, event.lang) == ("started", "breaking", None):
            yield Step(name_of(event), Stand(event), event.at + self.settings.notify_after_seconds)

    def perform(self, step: Step[Work], now: float) -> Iterable[Step[Work]]:
        # By the board's time, not the clock's: only a running job takes a fake down.
        event = step.work.event
        entry = self.shown(event, still_at=event.at + self.settings.notify_after_seconds)
        match step.work:
            case Stand():
                return self._audiences(event, entry)
            case Reach() as page:
                return self._reach(page, entry, now)
            case Push() as push:
                return self._push(Step(step.id, push), entry, now)

    def _audiences(self, event: TrendEvent, entry: Entry) -> Iterator[Step[Work]]:
        names, category = entry.names, entry.candidate.category
        if entry.trend.type == "breaking":
            for key in names.every | {category} if category else names.every:
                yield _step(Reach(event, key))

    def _reach(self, page: Reach, entry: Entry, now: float) -> Iterator[Step[Work]]:
        event, store = page.event, self.service.store
        profiles, index_entry = Profiles(store), audience(page.key, event.woeid)
        users = profiles.audience(index_entry, page.after, USERS_AT_ONCE)
        caring = {
            user: profile
            for user, profile in profiles.get_many(users).items()
            if index_entry in profile.audiences and page.key in wanted_keys(profile, now)
        }
        sender, most = key_for(name_of(event), page.key), self.settings.notifications_per_day
        story = entry.names.telling, entry.names.every
        notifications = [
            Notification(key_for(user, event.trend_id), user, _reason(caring[user], entry))
            for user in claim_notifications(store, list(caring), sender, story, most, now)
        ]
        if notifications:
            yield Step(f"push {_step(page).id}", Push(event=event, notifications=notifications))
        if len(users) == USERS_AT_ONCE:
            yield _step(Reach(event, page.key, users[-1]), due=now)

    def _push(self, step: Step[Push], entry: Entry, now: float) -> Iterable[Step[Any]]:
        url, secret = self.settings.push_url, self.settings.push_secret
        if not url or not secret:
            return ()
        payload = {
            "type": "notifications",
            "location": location(step.work.event.woeid, self.service.places),
            "trend": entry.row,
            "notifications": step.work.notifications,
        }
        timeout = self.settings.timeout_seconds
        return deliver(step, payload, url, secret.get_secret_value(), timeout, now)


def _step(page: Reach, due: float = 0) -> Step[Work]:
    return Step(key_for(name_of(page.event), page.key, page.after), page, due)


def _reason(profile: Profile, entry: Entry) -> Reason:
    followed = map(name_key, profile.followed_topics)
    return "interest" if entry.names.every.isdisjoint(followed) else "followed"
