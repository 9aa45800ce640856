"""A sentence-embedding model on ONNX Runtime, from the Hugging Face hub or a folder."""

import json
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from graphclust.model.errors import InputError, brief
from graphclust.model.keys import key_of, key_of_arrays
from graphclust.runtime import progress
from graphclust.runtime.distributed import distributed_map

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_MAX_TOKENS = 128  # The length on which the sentence-transformers models were trained.
_MAX_CHARACTERS = 40 * _MAX_TOKENS
_TEXTS_IN_A_TASK = 64
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER, _POOLING = "tokenizer.json", "1_Pooling/config.json"

_loading = threading.Lock()


def full_name(model: str) -> str:
    """A folder's absolute path, so that a stored run finds it from anywhere; any other name as it is."""
    folder = Path(model).expanduser()
    return str(folder.resolve()) if folder.is_dir() else model


def model_key(model: str) -> str:
    """What stored vectors are filed under. A folder goes by what it holds."""
    if not Path(model).is_dir():
        return model
    return key_of([key_of_arrays(file.read_bytes()) for file in _files(model) if file])


def embed_texts(texts: Sequence[str], model: str) -> np.ndarray:
    """A unit vector for each text."""
    tasks = [
        [text[:_MAX_CHARACTERS] for text in texts[start : start + _TEXTS_IN_A_TASK]]
        for start in range(0, len(texts), _TEXTS_IN_A_TASK)
    ]
    with progress.step("Embedding") as advance:
        return np.vstack(list(distributed_map(_embed_each, tasks, model, advance=advance)))


def _embed_each(texts: Sequence[str], name: str) -> np.ndarray:
    with _loading:
        model = _loaded(name, _stamp(name))
    # One at a time: a quantised network scales its numbers over the whole batch, so company would change a vector.
    return np.array([model.vector(text) for text in texts], np.float32)


class _Model:
    def __init__(self, name: str):
        if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
            raise InputError('Embedding needs the embed extra: in the checkout, run pip install ".[embed]".')
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        network, tokenizer, pooling = _files(name)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The texts are spread over the cores instead.
        try:
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
            self._takes_first = bool(pooling and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"))
            self._truncation = Truncation(_MAX_TOKENS)
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.vector("a trial")
        except Exception as error:  # The errors of these libraries have no other base in common.
            raise InputError(f"The model {brief(name)} cannot be used: {str(error).splitlines()[0]}") from None

    def vector(self, text: str) -> np.ndarray:
        ids = np.array([self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids], np.int64)
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = np.atleast_2d(self._session.run(None, {name: offered[name] for name in self._inputs})[0][0])
        vector = states[0] if self._takes_first else states.mean(axis=0)
        return vector / np.linalg.norm(vector)


@lru_cache(maxsize=2)
def _loaded(name: str, stamp: tuple[int, ...]) -> _Model:
    return _Model(name)


def _stamp(name: str) -> tuple[int, ...]:
    """Changes when a folder's model does."""
    return tuple(file.stat().st_mtime_ns for file in _files(name) if file) if Path(name).is_dir() else ()


def _files(name: str) -> tuple[Path, Path, Path | None]:
    """The network, the tokeniser and any pooling settings. The hub is asked only for a model that is not cached."""
    for may_download in (False, True):
        if tokenizer := _file(name, _TOKENIZER, may_download):
            pooling = _file(name, _POOLING, may_download)
            for candidate in _NETWORKS:
                if network := _file(name, candidate, may_download):
                    return network, tokenizer, pooling
    raise InputError(
        f"Found no model {brief(name)} with {_TOKENIZER} and {_NETWORKS[1]}, as a folder or on the Hugging Face hub; "
        "check the name and the connection."
    )


def _file(name: str, part: str, may_download: bool) -> Path | None:
    if Path(name).is_dir() or Path(name).is_absolute():
        return Path(name, part) if Path(name, part).is_file() else None
    from huggingface_hub import errors, hf_hub_download

    with suppress(errors.EntryNotFoundError, errors.HfHubHTTPError, errors.HFValidationError):
        return Path(hf_hub_download(name, part, local_files_only=not may_download))
    return None
