import pytest

from playground.data.dataset import load_dataset
from playground.data.description import Data


@pytest.fixture
def load(tmp_path):
    def load(content, **choices):
        path = tmp_path / f"table{len(list(tmp_path.iterdir()))}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_dataset(Data.checked({"source": {"name": "file", "path": str(path), **choices}}), 0)

    return load
