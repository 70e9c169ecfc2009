"""Which rows of a sheet are lines, and which are titles, headings and totals."""
