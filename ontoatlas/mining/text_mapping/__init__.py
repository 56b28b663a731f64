"""Maps free texts, such as the cells of a spreadsheet column, to the terms that they name."""
