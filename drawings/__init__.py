"""The bundled characters and, in `sketches/`, first stages that no model is trained on."""
