"""Asteroid Impact's rules, written a second time and as plainly as possible: doubles, lists and `random.Random`.

The model shares no code with the firmware or the compiler, so that a slip in either shows as a difference in the logs.
"""
