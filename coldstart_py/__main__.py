"""`python -m coldstart_py`, which is also how a keeper is started."""

from coldstart_py.surfaces.cli import main

main()
