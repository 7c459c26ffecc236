import json
import re

import pytest

from crawl_site.server.bundling import bundle_script
from crawl_site.server.minification import minify_script
from tests.support.servers import DIRECT_OPENER

RELATIVE_IMPORT_PATTERN = re.compile(r"""["'](\.{1,2}/[^"']+\.js)["']""")


def test_collect_static_files_rewrites_module_imports_to_hashed_names(data_directory):
    root = data_directory / "collected-static"
    manifest = json.loads((root / "staticfiles.json").read_text())["paths"]
    scripts = {
        root / hashed_name for name, hashed_name in manifest.items() if name.startswith("js/")
    }
    imported_scripts = {
        (script.parent / specifier).resolve()
        for script in scripts
        for specifier in RELATIVE_IMPORT_PATTERN.findall(script.read_text())
    }
    assert imported_scripts
    assert imported_scripts <= {script.resolve() for script in scripts}


def test_collect_static_files_removes_comments(data_directory):
    root = data_directory / "collected-static"
    manifest = json.loads((root / "staticfiles.json").read_text())["paths"]
    for name, comment_start in [("js/stream.js", "// "), ("css/site.css", "/*")]:
        assert comment_start in (root / name).read_text()
        assert comment_start not in (root / manifest[name]).read_text()


def test_collected_bundles_import_only_modules_that_share_no_state(data_directory):
    root = data_directory / "collected-static"
    manifest = json.loads((root / "staticfiles.json").read_text())["paths"]
    for page in ("dashboard", "players"):
        style_sheet = (root / manifest[f"css/{page}-page.css"]).read_text()
        assert ".map .marker" in style_sheet
        assert "@import" not in style_sheet
        script = root / manifest[f"js/{page}.js"]
        assert "EventSource" in script.read_text()
        # A module that is loaded on first use would get a second copy of any that it imports.
        for specifier in RELATIVE_IMPORT_PATTERN.findall(script.read_text()):
            assert f'import("{specifier}")' in script.read_text()
            assert not RELATIVE_IMPORT_PATTERN.search((script.parent / specifier).read_text())


def test_bundle_script_includes_each_module_once_before_its_importers(tmp_path):
    (tmp_path / "a.js").write_text('import "./b.js";\nimport { c } from "./c.js";\nrunA(c);')
    (tmp_path / "b.js").write_text('import {\n  c,\n} from "./c.js";\nrunB(c);')
    (tmp_path / "c.js").write_text("export const c = runC();")
    assert re.findall(r"run(\w)", bundle_script(tmp_path / "a.js")) == ["C", "B", "A"]


@pytest.mark.parametrize(
    "source",
    [
        "export let a = 1;",
        "export default 1;",
        'import * as b from "./b.js";',
        'import { b as c } from "./b.js";',
        "await a;",
    ],
)
def test_bundle_script_rejects_unsupported_syntax(tmp_path, source):
    (tmp_path / "a.js").write_text(source)
    with pytest.raises(ValueError, match=r"a\.js cannot be bundled"):
        bundle_script(tmp_path / "a.js")


def test_minify_script_keeps_template_literal_text():
    assert minify_script("a = `b  // ${ c }  d` ; // e") == "a=`b  // ${ c }  d`;"
    nested_source = "a = `${ f({ b }) ? `c  d` : '' }`;"
    assert minify_script(nested_source) == nested_source


def test_hashed_file_response_has_no_validators(server):
    manifest_path = server.data_directory / "collected-static" / "staticfiles.json"
    hashed_name = json.loads(manifest_path.read_text())["paths"]["js/stream.js"]
    with DIRECT_OPENER.open(f"{server.url}/static/{hashed_name}") as response:
        assert "immutable" in response.headers["Cache-Control"]
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert not {"etag", "last-modified"} & {name.lower() for name in response.headers}
