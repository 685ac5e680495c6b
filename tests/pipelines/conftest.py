import pytest
from support import RELEASES
from toolchain import Toolchain


@pytest.fixture(scope="session", params=RELEASES, ids=lambda release: release or "default")
def llvm(request):
    return Toolchain(request.param)
