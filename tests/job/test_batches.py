"""The SQL that cuts a topic into batches, on a real Flink."""

import subprocess
import sys
from textwrap import dedent


def test_a_batch_spans_fewer_offsets_the_more_bytes_its_lines_have(tmp_path):
    program = f"""
        from pathlib import Path
        from jobs.embedded import embedded_flink
        from jobs.kafka.batches import BATCH, StreamTableEnvironment
        tables = StreamTableEnvironment.create(embedded_flink(1, Path({str(tmp_path)!r}), {{}}))
        for_each = ["", "a" * 1024, "a" * 1025, "é" * 513, "a" * 16384, "a" * 16385]
        rows = tables.from_elements([(line, 16384) for line in for_each], ["line", "pos"])
        print(*(n // 3 for n, in tables.execute_sql(f"SELECT {{BATCH}} FROM {{rows}}").collect()))
    """
    printed = subprocess.check_output([sys.executable, "-c", dedent(program)], text=True)
    assert printed.split() == ["1", "1", "16", "16", "16", "1024"]
