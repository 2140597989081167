"""The bundle's windowed executable."""

import sys

from clfreport_gui.__main__ import main

sys.exit(main())
