"""The planner that compares all plans of up to so many tests."""
