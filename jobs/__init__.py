"""The Flink dataflow, its sources, the `groundswell` command and the local stack."""

import os
import sys

# Flink's Python workers replace `print`, and numba refuses to load unless it finds that function
# in the module that it names. Anywhere else this changes nothing.
sys.modules[print.__module__].__dict__["print"] = print

# Matrices here are tiny. A pool of threads for them would only spin, taking cores from the job.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
