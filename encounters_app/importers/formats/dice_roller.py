"""The inline code of Obsidian's Dice Roller and Initiative Tracker plugins."""

import re
from urllib.parse import unquote

from encounters_app.domain.row_parser import DICE_PATTERN

_LINK = (
    r"\[\[(?P<wiki>[^\[\]|]++)(?:\|[^\[\]]*+)?\]\]"
    r"|\[[^\[\]]*+\]\(<?(?P<path>(?:[^()<>]|\([^()]*+\))++)>?\)"
)
_TABLE_ROLL = re.compile(rf"(?P<count>[\dd+ -]*+)(?:{_LINK})(?P<options>.*)")
_FLAG = re.compile(
    r"(?:no)?(?:dice|form|render|parens?|round)|avg|none|floor|ceil|signed|xy|line|paragraph"
    r"|(?:text\(|lookup=)[^|\n]*"
)
_UNQUOTED_CODE = re.compile(
    r"`[^`\n]*+`|(?<!\w)(?<![Hh]it )(?P<code>dice(?:-mod)?: ?"
    rf"(?:[\dd]{{0,5}}(?:{_LINK})(?:\\++\|[^|\\`\n]*[^|\\`\s])*"
    rf"|(?:\d*+d\d++!++\w*+|{DICE_PATTERN.pattern})(?:\\*+\|(?:{_FLAG.pattern})\b)*+))"
)


def quote_unquoted_rollers(text: str) -> str:
    """Return `text` with backticks around each “dice:” code that has none."""
    if "dice:" not in text and "dice-mod:" not in text:
        return text
    return _UNQUOTED_CODE.sub(lambda match: f"`{match[0]}`" if match["code"] else match[0], text)


def convert_plugin_code(code: str) -> str:
    """Return the inline `code` as row text. Code that belongs to neither plugin is unchanged."""
    code = re.sub(r"\\+\|", "|", code)
    plugin, _, argument = (part.strip() for part in code.partition(":"))
    if plugin in ("dice", "dice-mod", "dice+", "dice-"):
        match = _TABLE_ROLL.fullmatch(argument)
        return _convert_table_roll(match) if match else f"[[{argument.partition('|')[0].strip()}]]"
    if plugin == "encounter":
        return re.sub(r"(^|, ?)([\dd+-]{1,12}): ?", r"\1\2 ", argument)
    return code


def format_column_target(target: str, heading: str) -> str:
    """Return the link target for the column `heading` of the table `target`."""
    return f"{target}: {re.sub(r'[\[\]#^/]', ' ', heading)}"


def _convert_table_roll(match: re.Match[str]) -> str:
    """Return a link such as “[[Note^id: Day]]”, where “Day” is the column that is rolled."""
    target = match["wiki"] or re.sub(r"\.md(?=[#^]|$)|[\[\]|]", "", unquote(match["path"]))
    options = map(str.strip, match["options"].split("|")[1:])
    if column := next((option for option in options if option and not _FLAG.fullmatch(option)), ""):
        target = format_column_target(target, column)
    count = match["count"].strip().removesuffix("d")
    return f"[[{target}]]" if count in ("", "1") else f"{count} [[{target}]]"
