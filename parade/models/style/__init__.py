"""Neural style transfer. Each method states a `Goal`, and `descent` finds the picture that meets it."""
