"""`python -m strsaga` is the command."""

from ._command import main

raise SystemExit(main())
