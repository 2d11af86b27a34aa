"""What the job computes: plain Python, with time passed in and no Flink import."""
