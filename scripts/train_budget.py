"""`inkledger train budget` under another name."""

import sys

from inkledger.cli.main import main

if __name__ == "__main__":
    main(["train", "budget", *sys.argv[1:]])
