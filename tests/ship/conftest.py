import json

import pytest
from installed import Prefix
from support import BUILD, call


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The build under test, installed into a staging folder."""
    listed = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    options = {option["name"]: option["value"] for option in listed}
    is_cross = "cross_file" in (BUILD / "meson-private/cmd_line.txt").read_text()
    if is_cross or options["b_sanitize"] != "none" or options["default_library"] != "both":
        pytest.skip("needs a native build of both libraries, without sanitizers")
    stage = tmp_path_factory.mktemp("stage")
    # `ninja uninstall` goes by this log, which must still tell of the user's own installation.
    log = BUILD / "meson-logs/install-log.txt"
    logged = log.read_bytes() if log.exists() else b""
    call("meson", "install", "-C", BUILD, "--destdir", stage)
    log.write_bytes(logged)
    staged = Prefix(stage / options["prefix"].lstrip("/"))
    text = staged.pkg_config_file.read_text()
    staged.pkg_config_file.write_text(text.replace("prefix=", f"prefix={stage}", 1))
    return staged
