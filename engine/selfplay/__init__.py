"""Seeded games between strategies: for the simulator, the puzzles and the benchmarks."""
