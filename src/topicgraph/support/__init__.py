"""What every part needs: checks of settings, safe writes, the terminal, matrices and devices."""
