from encounters_app.models.creatures import Creature
from encounters_app.models.matches import MatchCorrection, TableMentions
from encounters_app.models.tables import EncounterTable, TableRow
from encounters_app.models.validators import validate_table_die

__all__ = [
    "Creature",
    "EncounterTable",
    "MatchCorrection",
    "TableMentions",
    "TableRow",
    "validate_table_die",
]
