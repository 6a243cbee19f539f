"""What every bot shares, and the baselines. The searches have folders of their own."""
