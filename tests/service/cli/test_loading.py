import numba

from service.cli.loading import on_compiling


def test_compiling_is_announced_and_running_compiled_code_is_not():
    announced, double = [], numba.njit(lambda number: 2 * number)
    with on_compiling(lambda: announced.append(True)):
        assert (double(1), double(2)) == (2, 4)
    assert announced == [True]
