"""From an arriving message to its tasks: by the local reader, or by a model."""
