"""The fitted object, and each kind of model."""
