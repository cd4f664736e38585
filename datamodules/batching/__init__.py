"""From examples to tensors, and the order in which they are read."""
