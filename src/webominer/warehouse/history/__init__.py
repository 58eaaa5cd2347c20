"""Price history: sightings, intervals, changes and held prices."""
