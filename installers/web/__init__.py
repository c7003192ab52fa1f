"""Building the browser edition: a static site that fetches nothing from anywhere else."""
