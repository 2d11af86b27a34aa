"""The Flink dataflow, its sources, the `groundswell` command and the local stack."""
