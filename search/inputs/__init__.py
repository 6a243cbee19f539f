"""Checking what users give: settings, arguments, and the error that bad input raises."""
