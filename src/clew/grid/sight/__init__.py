"""What can be seen from a cell, and how far it is from the walls."""
