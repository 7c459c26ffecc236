"""Rules for fights with combatants. `fights.py` starts and ends them."""
