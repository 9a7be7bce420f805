"""The plot in three dimensions. A card describes a scene, and a `Relief` shows it over the flat plot."""
