"""Signals for `crawl_site`, which this app may not import. Each is sent after a commit."""

from django.dispatch import Signal

# Sent after Wrap up.
game_session_ended = Signal()
# Sent with `states`, which maps each affected `player_token` to "on", "off" or "replaced".
player_link_changed = Signal()
