"""The compiled code. One source serves float32 and float64, and the network is data to it.

The machinery is in `compiling`, `vectors` and `matrices`. The other files are the mathematics,
written on vectors that each hold one unit's values for 16 observations. `network/textbook.py` has the
same passes in plain NumPy.
"""

from threading import Event

is_compiling = Event()
"""Set while a kernel that the cache lacks is being compiled in this process."""
