"""Running calls on any executor: threads, processes or a cluster."""
