"""graphclust dashboard"""

import os
from pathlib import Path

import click

import graphclust as gc
from graphclust.cli.options import database_option
from graphclust.runtime.bundled import APP


@click.command("dashboard")
@database_option
@click.option("--port", type=click.IntRange(1, 65535), help="The port on 127.0.0.1.  [default: 8501, or the next free]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(db: Path | None, port: int | None, no_browser: bool) -> None:
    """Browse, compare and query the stored runs in a web browser.

    Only this computer can reach it. Ctrl-C stops it.
    """
    os.environ["GRAPHCLUST_DB"] = str(gc.Database(db).path)
    from streamlit.web.cli import main

    from graphclust.dashboard.privacy import never_look_up_own_address

    never_look_up_own_address()
    # As flags these two also outrank any STREAMLIT_ variables that were set for some other app.
    flags = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false", f"--server.headless={no_browser}"]
    main(["run", str(APP), *flags, *([f"--server.port={port}"] if port else [])], prog_name="streamlit")
