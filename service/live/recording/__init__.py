"""Recordings on disk: their segments, the clips and frames cut from them, and what is kept."""
