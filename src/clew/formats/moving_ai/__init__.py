"""The maps and scenario files of Moving AI's benchmarks.

N. Sturtevant, "Benchmarks for Grid-Based Pathfinding", IEEE Transactions on Computational
Intelligence and AI in Games, 2012.
"""
