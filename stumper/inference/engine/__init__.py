"""The call engine: lease attempts, ask and judge them, and save the results in group commits."""
