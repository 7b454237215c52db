import os

SEEDS = range(int(os.environ.get("CHOQUET_REF_SEEDS", 1)))
