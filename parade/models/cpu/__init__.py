"""VGG's layers and Gram matrices for a CPU: the same numbers as Keras's own operations give, sooner."""
