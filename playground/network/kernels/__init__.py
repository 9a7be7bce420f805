"""The compiled code. One source serves float32 and float64, and the network is data to it.

The machinery is in `compiling`, `vectors` and `matrices`. The other files are the mathematics,
written on vectors that each hold one unit's values for 16 observations. `network/textbook.py` has the
same passes in plain NumPy.
"""

import os
import sys
from importlib.util import find_spec
from threading import Event

# numba needs MSVCP140.dll, which neither its wheel nor a fresh Windows has. PySide6's shiboken6 ships it.
if sys.platform == "win32" and (_shiboken := find_spec("shiboken6")) and _shiboken.origin:
    os.add_dll_directory(os.path.dirname(_shiboken.origin))

is_compiling = Event()
"""Set while a kernel that the cache lacks is being compiled in this process."""
