"""The Flink dataflow, its sources, the `groundswell` command and the local stack."""

import gc
import os
import sys

# Flink's Python workers replace `print`, and numba refuses to load unless it finds that function
# in the module that it names. Anywhere else this changes nothing.
sys.modules[print.__module__].__dict__["print"] = print

# Flink's subtasks fill the cores already. Pools of threads inside them would only get in the way.
os.environ.setdefault("POLARS_MAX_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# The job makes millions of small lists and next to no cycles. By default Python would look for
# cycles after every 700.
gc.set_threshold(200_000)
