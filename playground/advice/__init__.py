"""Finds what would help a run that has gone wrong, by training it again with one or two changes.

Start at `search`. `remedies/` lists the changes, `trials` trains and measures them, and `poor_fit` and
`overfitting` choose among them.
"""
