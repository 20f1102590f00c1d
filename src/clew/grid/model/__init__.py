"""The map as the user gave and edited it: walls, costs, positions and coordinates."""
