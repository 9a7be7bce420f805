"""A method's readings have keys such as "step_size". Released files may spell them as "Step size"."""


def reading_key(name: str) -> str:
    return name.lower().replace(" ", "_").replace("-", "_")
