"""The kernels that every variant shares. They call on a family of rules where the table has it."""
