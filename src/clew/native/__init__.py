"""Building blocks for kernels: the decorators, bit operations, records and a queue."""
