"""`make bench` runs every benchmark, and `make bench ARGS="reading pages"` those named."""

import os
import platform
import subprocess
import sys

ALL = "distributions fitting diagnosing false_alarms reading command pages dragging visitors"

print(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores")
# A process each, so that none inherits another's memory or threads.
failed = [
    name
    for name in sys.argv[1:] or ALL.split()
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode
]
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
