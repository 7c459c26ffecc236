"""Fakes for testing the rules without a database."""

from collections import defaultdict, deque
from random import Random

from encounters_app.domain.bestiary import Bestiary
from encounters_app.domain.dice import parse_table_die
from encounters_app.domain.game_systems import OTHER
from encounters_app.domain.tables import Row, Table, select_available_table
from sessions_app.domain import rests, stretches
from sessions_app.domain.clock import Clock
from sessions_app.domain.context import PartyMember, Visibility
from sessions_app.domain.dials import Dials
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.moves import apply_rule
from sessions_app.domain.pace import Pace
from sessions_app.domain.seeding import DicePurpose, create_seeded_rng
from sessions_app.domain.state import CrawlState


def build_table(*row_specs, die=None, name="Table", first_id=1):
    """Return a `Table` with one row for each of `row_specs`.

    A spec is `(low, high, text)`, optionally followed by a dict of other `Row` fields, or just a
    text, whose total is its position from 1.
    """
    rows = []
    for index, spec in enumerate(row_specs):
        low, high, text, *fields = (index + 1, index + 1, spec) if isinstance(spec, str) else spec
        rows.append(Row(low, high, text, id=first_id + index, **dict(*fields)))
    die = die or f"d{max(row.high for row in rows)}"
    return Table(name, parse_table_die(die), tuple(rows))


def build_party(size=4, level=1):
    """Return `size` party members of `level`."""
    return [PartyMember(number, f"Hero {number}", level) for number in range(1, size + 1)]


class ScriptedRandom(Random):
    """A generator whose `randint` returns `faces`, and then seeded random numbers."""

    def __init__(self, *faces):
        super().__init__(0)
        self.faces = deque(faces)

    def randint(self, low, high):
        face = self.faces.popleft() if self.faces else super().randint(low, high)
        assert low <= face <= high
        return face


DEFAULT_TABLE = build_table("A ghoul")


class FakeCrawl:
    """A `RuleContext` with its own state and log. Without `seed`, unscripted checks roll 1."""

    gm_id = None
    is_clock_hidden = False
    real_time = 0
    noisy_activity_names = frozenset({"Force a way"})
    night_table = night_paranormal_table = None
    game_system = OTHER
    bestiary = Bestiary(is_enabled=False)
    dungeon_bestiary = Bestiary()

    def __init__(
        self,
        table=DEFAULT_TABLE,
        *,
        paranormal_table=None,
        party=None,
        events=(),
        seed=None,
        **dials,
    ):
        self.state = CrawlState(Dials(**dials))
        self.clock = Clock(9 * 60)
        self.party = build_party() if party is None else party
        self.planned_events = list(events)
        self.table, self.paranormal_table, self.seed = table, paranormal_table, seed
        self.area_tables, self.visibility_overrides = {}, {}
        self.character_statistics, self.stat_blocks = {}, {}
        self.move_number = 0
        self.log, self.completed_stretches = [], []
        self._scripted_faces = defaultdict(deque)

    @property
    def next_revision(self):
        return self.move_number + 1

    @property
    def check_stretches(self):
        """The numbers of the stretches that ended with a check."""
        completed = self.completed_stretches
        return [stretch.number for stretch in completed if stretch.check_face is not None]

    @property
    def log_texts(self):
        return [record.text for record in self.log]

    @property
    def public_texts(self):
        return [record.public_text or record.text for record in self.log if record.is_public]

    def is_daytime(self, completed_stretch_count):
        return 6 * 60 <= self.clock.get_minute(completed_stretch_count) % (24 * 60) < 18 * 60

    def get_area_table(self, area_id, used_row_ids=None, *, is_daytime=True):
        night_table = None if is_daytime else self.night_table
        tables = [self.area_tables.get(area_id), night_table, self.table]
        return select_available_table(tables, used_row_ids or ())

    def find_linked_table(self, source, link):
        return self.table if self.table and link.target == self.table.name else None

    def get_stat_block(self, key):
        return self.stat_blocks.get(key)

    def get_visibility(self, subject, default):
        return self.visibility_overrides.get(subject, Visibility(default))

    def create_rng(self, *key):
        purpose = key[1]
        if faces := self._scripted_faces[purpose]:
            return ScriptedRandom(faces.popleft())
        if purpose is DicePurpose.CHECK and not self.seed:
            return ScriptedRandom(1)
        return create_seeded_rng(self.seed, *key)

    def script_rolls(self, **faces_by_purpose):
        """Queue the first face of each roll, by lowercase `DicePurpose` name: `check=[1, 6]`."""
        for name, faces in faces_by_purpose.items():
            self._scripted_faces[DicePurpose[name.upper()]].extend(faces)
        return self

    def make_move(self, rule, *args, **kwargs):
        """Apply `rule` with these arguments, keep its effects, and return its `MoveBuilder`."""
        builder = apply_rule(lambda builder: rule(builder, *args, **kwargs), self.state, self)
        self.state, self.move_number = builder.state, self.move_number + 1
        self.log = [old for old in self.log if old.subject not in builder.replaced_subjects]
        self.log += builder.log_records
        self.stat_blocks |= builder.stat_blocks
        self.completed_stretches += builder.completed_stretches
        return builder

    def end_stretches(self, count=1, **kwargs):
        """End `count` stretches one by one, and return this crawl."""
        for _ in range(count):
            self.make_move(stretches.end_stretch, **kwargs)
        return self

    def pass_time(self, duration, pace=Pace.RESTING, **kwargs):
        """Pass `duration`, a number or text, in one move, and return its `MoveBuilder`."""
        return self.make_move(rests.pass_time, parse_duration(str(duration)), pace, **kwargs)
