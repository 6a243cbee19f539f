"""What kernels are built from: bit operations, vectors, move lists, memory and random numbers."""
