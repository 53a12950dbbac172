"""`cueref train`. The modules that import PyTorch are loaded only after `require_extra`."""

import os
from importlib.util import find_spec

from models.errors import ModelError


def require_extra(purpose: str) -> None:
    """Check that ultralytics is installed, and load it so that it sends nothing out and installs nothing."""
    if not all(find_spec(name) for name in ("torch", "ultralytics", "onnx")):
        raise ModelError(f"{purpose} needs PyTorch and ultralytics; install them with: pip install 'cueref[train]'")
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0")
    from ultralytics.utils import SETTINGS

    dict.__setitem__(SETTINGS, "sync", False)  # for this process alone: the user's own settings file stays as it is
