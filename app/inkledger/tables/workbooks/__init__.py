"""The program that unpacks a workbook, in a process of its own that never imports Polars."""
