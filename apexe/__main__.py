import sys

from apexe.cli import main

sys.exit(main())
