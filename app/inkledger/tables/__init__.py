"""Text files and workbooks, read into grids of cells."""
