"""The bundle's console executable."""

import sys

from clfreport_gui.cli import main

sys.exit(main())
