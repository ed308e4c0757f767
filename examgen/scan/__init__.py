"""Reads handwritten scripts and answer sheets. It needs the `scan` extra."""

from examgen.scan.scanning import ScanReport, scan

__all__ = ["ScanReport", "scan"]
