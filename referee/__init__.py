"""The rules: pure Python, with no pictures, no I/O and no clock."""
