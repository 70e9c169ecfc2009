"""From grids of cells to the lines of a ledger."""
