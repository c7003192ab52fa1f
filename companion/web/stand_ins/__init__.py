"""What vision imports but has no wheel for a browser. The build puts them under those names."""
