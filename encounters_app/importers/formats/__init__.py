"""Parsers from file formats to grids. Ranges and columns are interpreted afterwards."""
