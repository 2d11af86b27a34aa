"""How good the boards are, beside other scorers, on real posts and on simulated ones."""
