"""The engine's targets, measured beside lm-eval and Inspect. The tests use the same rig."""
