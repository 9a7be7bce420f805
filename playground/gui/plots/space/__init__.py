"""The plot in three dimensions. A card describes a `Scene`, and a `Relief` shows it over the flat plot."""
