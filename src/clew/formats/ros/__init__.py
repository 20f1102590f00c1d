"""The occupancy maps of ROS."""
