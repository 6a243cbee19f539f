"""Games on the base `chess`: other pieces, boards and starts, read as the kernels run."""
