"""Joining a page's collected scripts or style sheets, so that they load and compress as one file.

The sources need none of this: a browser follows the same imports itself.
"""

import re
from pathlib import Path

_STYLE_IMPORT_PATTERN = re.compile(r'^@import url\("([\w.-]+)"\);$', re.MULTILINE)
_SCRIPT_IMPORT_PATTERN = re.compile(
    r'^import ?(?:(\{[\w\s,]+\}) from )?"\./([\w.-]+)";$', re.MULTILINE
)
_EXPORT_PATTERN = re.compile(r"^export ((?:const|class|(?:async )?function) (\w+))", re.MULTILINE)
_UNSUPPORTED_PATTERN = re.compile(
    r"^(?:import|export)\b.*|^(?:.*\bimport\.meta|await )", re.MULTILINE
)


def bundle_style_sheet(path: Path) -> str:
    """Return the style sheet at `path`, with each `@import` of a sibling replaced by its rules."""
    return _STYLE_IMPORT_PATTERN.sub(
        lambda match: bundle_style_sheet(path.with_name(match[1])), path.read_text()
    )


def bundle_script(path: Path) -> str:
    """Return the module at `path` and its static imports as one module, in evaluation order.

    The result has its own copy of each module, so no other script of a page may import one.

    Raises:
        ValueError: A module imports other than plain names from a sibling, or exports other than
            a declared constant, class or function.
    """
    variables: dict[str, str] = {}
    statements = []

    def add_module(filename: str) -> str:
        if filename not in variables:
            source = _SCRIPT_IMPORT_PATTERN.sub(
                replace_import, path.with_name(filename).read_text()
            )
            names = ", ".join(name for _, name in _EXPORT_PATTERN.findall(source))
            source = _EXPORT_PATTERN.sub(r"\1", source)
            if match := _UNSUPPORTED_PATTERN.search(source):
                raise ValueError(f"{filename} cannot be bundled, because of {match[0]!r}.")
            variables[filename] = variable = f"${len(variables)}"
            statements.append(
                f"const {variable} = (() => {{\n{source}\nreturn {{{names}}};\n}})();"
            )
        return variables[filename]

    def replace_import(match: re.Match[str]) -> str:
        names, filename = match.groups()
        if names and re.search(r"\bas\b", names):
            return match[0]
        variable = add_module(filename)
        return f"const {names} = {variable};" if names else ""

    add_module(path.name)
    return "\n".join(statements)
