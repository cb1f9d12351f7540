"""Side-by-side measurements against peers. Each module of `jobs` lists its `JOBS`."""
