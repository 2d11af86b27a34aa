"""From surging topics to boards."""
