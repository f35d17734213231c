"""Lists the package's modules as they load, for the build's cache.

The build puts this folder on PYTHONPATH, so Python runs this file in a notebook's kernel and in
every worker that the kernel starts.
"""

import os
import sys


class Recorder:
    """An import finder that finds nothing and only takes notes."""

    def find_spec(self, name: str, *_: object) -> None:
        if name.partition(".")[0] == "selsamp":
            with open(os.environ["BOOKBUILD_IMPORTS"], "a") as log:  # noqa: PTH123
                log.write(name + "\n")


sys.meta_path.insert(0, Recorder())
