"""The maps and scenario files of Moving AI's benchmarks."""
