"""Open a network and run it with ONNX Runtime."""

import tempfile
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime

from models.arrays import Floats, Image
from models.errors import ModelError

WEIGHTS = Path(__file__).with_name("weights")
DETECTOR_FILE = "detector.onnx"
READER_FILE = "reader.onnx"
FORMAT_KEY = "cueref_format"  # in the metadata of every network that `cueref train` writes
FORMAT = 1
GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")


class Network:
    """One network that takes pictures. It runs on one thread, and may be shared between threads."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every size of crop
        options.log_severity_level = 4
        providers = [name for name in GPU_PROVIDERS if name in onnxruntime.get_available_providers()]
        content = _converted(path) if path.suffix.lower() == ".pt" else str(path)
        try:
            self._session = onnxruntime.InferenceSession(content, options, [*providers, "CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ModelError(f"{path} is not an ONNX model; give the result of `cueref train`.") from error
        self.path = path
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        self._input = self._session.get_inputs()[0]
        if len(self._input.shape) != 4:
            raise ModelError(f"{path} does not take pictures; give an ultralytics ball detector.")
        if self.metadata.get(FORMAT_KEY, str(FORMAT)) != str(FORMAT):
            raise ModelError(f"{path} was trained by a newer cueref; upgrade cueref to use it.")

    @property
    def is_native(self) -> bool:
        """Whether `cueref train` made it."""
        return FORMAT_KEY in self.metadata

    @property
    def fixed_size_hw(self) -> tuple[int, int] | None:
        height, width = self._input.shape[2:]
        return (height, width) if isinstance(height, int) and isinstance(width, int) else None

    def run(self, pictures: Image) -> Floats:
        """The first output, for a stack of BGR pictures."""
        planes = np.ascontiguousarray(pictures.transpose(0, 3, 1, 2)[:, ::-1])
        scaled = np.multiply(planes, 1 / 255, dtype=np.float16 if "float16" in self._input.type else np.float32)
        return np.asarray(self._session.run(None, {self._input.name: scaled})[0], np.float32)


def open_network(path: Path) -> Network:
    """The network in a file, loaded once for as long as the file stays the same."""
    if not path.is_file():
        raise ModelError(f"There is no model at {path}; give the folder that `cueref train` wrote, or an ONNX file.")
    return _cached(path.resolve(), path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _cached(path: Path, _modified: int) -> Network:
    return Network(path)


def _converted(checkpoint: Path) -> bytes:
    from models.training import require_extra

    require_extra("A .pt model")
    from models.training.export import export_onnx

    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder) / DETECTOR_FILE
        export_onnx(checkpoint, target)
        return target.read_bytes()
