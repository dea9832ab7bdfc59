"""Pictures, strokes and pens: reading, tracing and inking. No Keras."""
