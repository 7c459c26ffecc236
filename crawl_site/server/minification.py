"""Removing comments and whitespace from collected scripts and style sheets."""

from pathlib import Path

from rcssmin import cssmin
from rjsmin import jsmin


def minify_file(path: Path) -> None:
    """Rewrite the file at `path` if it is a script or a style sheet."""
    if minify := {".js": minify_script, ".css": cssmin}.get(path.suffix):
        path.write_text(minify(path.read_text()))


def minify_script(source: str) -> str:
    """Return `source` minified, or unchanged if it has nested template literals.

    rjsmin takes the inner backtick for the outer literal's end, and would strip the inner text.
    """
    minified: str = jsmin(source)
    literals = minified.split("`")[1::2]
    return source if any(text.count("{") != text.count("}") for text in literals) else minified
