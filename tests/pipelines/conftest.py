import pytest
from support import RELEASES
from toolchain import Rust, Toolchain

pytest.register_assert_rewrite("effects")


@pytest.fixture(scope="session", params=RELEASES, ids=lambda release: release or "default")
def llvm(request):
    return Toolchain(request.param)


@pytest.fixture(scope="session")
def rust():
    return Rust()
