"""Vision-based page segmentation (VIPS) and informative blocks, from a `Layout`."""
