import pytest

from snapshot.frameworks.registry import STACKS, frameworks_for, frameworks_of


@pytest.mark.parametrize("stack", STACKS)
def test_each_framework_is_loaded_for_every_file_that_it_reads(stack):
    for framework in frameworks_of(stack):
        assert [ending for ending in framework.endings if framework not in frameworks_for(ending)] == []
