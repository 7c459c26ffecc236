"""The allow-list: all the data that players may see. Their views import no other selector.

No value that reaches their templates holds a database id, a revision or a wall-clock time.
"""
