"""Review logs: the container, its readers and the simulator."""
