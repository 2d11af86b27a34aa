"""The Flink dataflow, its sources, the `groundswell` command and the local stack."""

import gc
import os
import sys

# Flink's Python workers replace `print`, and numba refuses to load unless it finds that function
# in the module that it names. Anywhere else this changes nothing.
sys.modules[print.__module__].__dict__["print"] = print

# These are read when their libraries load. Flink's subtasks fill the cores already, so pools of
# threads inside them would only get in the way. And memory that a batch frees is kept for the next.
os.environ.setdefault("POLARS_MAX_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:10000,narenas:1,oversize_threshold:0")

# Imports and batches make millions of small objects and next to no cycles. By default Python would
# look for cycles after every 700.
gc.set_threshold(200_000)
