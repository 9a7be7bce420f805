"""The Landscape card: its plots, flat and raised, and the jobs and controls behind them."""
