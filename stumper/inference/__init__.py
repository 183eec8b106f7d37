"""Models, and the engine that asks them and judges their replies."""
