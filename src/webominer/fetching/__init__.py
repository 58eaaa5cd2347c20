"""Bytes and layouts in: HTTP, robots.txt, retrieval rules, the browser and archives.

Import the modules by name: only those that need aiohttp or Playwright load them.
"""
