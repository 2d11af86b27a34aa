"""How every benchmark prints."""

from collections.abc import Iterable, Sequence


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    print(f"\n{title}")
    for first, *rest in cells:
        print(" ", first.ljust(widths[0]), *map(str.rjust, rest, widths[1:], strict=True), sep="  ")


def target(claim: str, is_met: bool) -> None:
    print(f"  {'met   ' if is_met else 'MISSED'}  {claim}", flush=True)
