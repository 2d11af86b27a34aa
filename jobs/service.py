"""The API and the worker, put together from settings."""

import logging

from flask import Flask

from jobs.kafka.intake import open_intake
from jobs.settings import load
from serving.app import create_app
from serving.moderation.settings import ModerationSettings
from serving.service import Service, Settings
from serving.settings import ApiSettings
from sinks.redis.settings import RedisSettings
from udfs.places.settings import PlaceSettings
from udfs.posts.settings import InputSettings


def configured_service() -> Service:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("serving").setLevel(logging.INFO)
    settings = Settings(
        api=load(ApiSettings),
        moderation=load(ModerationSettings),
        redis=load(RedisSettings),
        places=load(PlaceSettings),
        input=load(InputSettings),
    )
    return Service(settings, open_intake())


def application() -> Flask:
    """The WSGI application, for any server: `jobs.service:application()`."""
    service = configured_service()
    service.start()
    return create_app(service)
