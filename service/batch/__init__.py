"""Analyses a folder of recordings on a Dask cluster."""
