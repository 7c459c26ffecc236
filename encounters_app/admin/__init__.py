from encounters_app.admin.creatures import CreatureAdmin
from encounters_app.admin.tables import TableAdmin

__all__ = ["CreatureAdmin", "TableAdmin"]
