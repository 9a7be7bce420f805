"""The pages that stand in place of the stage: the browser of lessons, and the end of a route."""
