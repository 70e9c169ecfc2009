"""The classified ledger, as CSV or a workbook."""
