"""Edits applied to a fitted model, and the workbook as one source of them."""
