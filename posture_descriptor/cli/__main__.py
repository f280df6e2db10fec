import sys

from posture_descriptor.cli.main import main

sys.exit(main())
