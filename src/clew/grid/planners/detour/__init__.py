"""The detour planner: a straight line, wall following round what blocks it, then smoothing."""
