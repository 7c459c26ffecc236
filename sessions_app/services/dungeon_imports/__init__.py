"""Saving an imported dungeon: the plan of what changes, its writes, and undoing them."""
