"""Rules that start a crawl and end a game session."""

from encounters_app.common.errors import InputError
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder


def start_crawl(builder: MoveBuilder, crawl_name: str) -> None:
    """Log that the party has entered `crawl_name`."""
    builder.add_log_record(LogKind.START, format_start_text(crawl_name), is_public=True)


def format_start_text(crawl_name: str) -> str:
    """Return the text of the first log record of the crawl `crawl_name`."""
    return f"Entered {crawl_name}"


def end_game_session(builder: MoveBuilder, date: str) -> None:
    """Log the end of the game session with its display `date`, and start the next one."""
    if builder.state.is_new_game_session:
        raise InputError("No time has passed since the last game session was wrapped up.")
    number = builder.state.game_session_number
    text = f"End of game session {number}"
    builder.add_log_record(LogKind.GAME_SESSION, text, detail=date, is_public=True)
    builder.update_state(game_session_number=number + 1, is_new_game_session=True)
