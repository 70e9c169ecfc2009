"""`inkledger train digits` under another name."""

import sys

from inkledger.cli.main import main

if __name__ == "__main__":
    main(["train", "digits", *sys.argv[1:]])
