"""Imports go one way."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = ["udfs", "sinks", "serving", "jobs"]


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")[0]


def importers_of(package):
    files = (file for layer in LAYERS for file in (ROOT / layer).rglob("*.py"))
    return {file.relative_to(ROOT) for file in files if package in imported_by(file)}


@pytest.mark.parametrize(
    ("package", "allowed"),
    [*((layer, LAYERS[n:]) for n, layer in enumerate(LAYERS)), ("pyflink", ["jobs"])],
)
def test_only_higher_layers_import(package, allowed):
    assert {file.parts[0] for file in importers_of(package)} <= set(allowed)


def test_the_product_needs_neither_its_tests_nor_its_benchmarks():
    assert not importers_of("tests") | importers_of("benchmarks")


def test_one_module_imports_spacy():
    assert importers_of("spacy") == {Path("udfs/topics/entities.py")}
