import json

import pytest

from udfs.places.settings import PlaceSettings
from udfs.posts.parser import Parser
from udfs.posts.settings import InputSettings


@pytest.fixture(scope="session")
def parser():
    return Parser(InputSettings(), PlaceSettings())


@pytest.fixture(scope="session")
def parse(parser):
    def parse(*records):
        return parser.parse([r if type(r) is bytes else json.dumps(r).encode() for r in records])

    return parse


@pytest.fixture(scope="session")
def one(parse):
    def one(record):
        posts, rejects, _ = parse(record)
        assert rejects == []
        [post] = posts.to_dicts()
        return post

    return one
