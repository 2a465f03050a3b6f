import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from chalkcheck.check import pool as module
from chalkcheck.check.pool import Interrupted, Workers

PID = "__import__('os').getpid()"
PATIENCE = 120


@pytest.fixture
def workers():
    with closing(Workers("builtins:eval")) as pool:
        yield pool


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_worker_persists_and_survives_prints_and_exceptions(workers):
    pid = workers.call(PID, PATIENCE)
    assert pid != os.getpid()
    assert (
        workers.call("print('x' * 10**5, flush=True) or __import__('os').write(1, b'noise')", PATIENCE) == 5
    )
    with pytest.raises(Interrupted, match="ZeroDivisionError"):
        workers.call("1 / 0", PATIENCE)
    with pytest.raises(Interrupted, match="EOFError"):
        workers.call("input()", PATIENCE)
    assert workers.call(PID, PATIENCE) == pid


def test_what_python_prints_as_it_starts_is_ignored(workers, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', end='', flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert workers.call("6 * 7", PATIENCE) == 42


def test_modules_in_the_working_folder_are_not_imported(workers, tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert workers.call("6 * 7", PATIENCE) == 42


def test_the_clock_kills_a_worker_that_is_stuck_in_c(workers):
    pid = workers.call(PID, PATIENCE)
    with pytest.raises(Interrupted, match=r"clock .* 0\.1 s of processor time"):
        workers.call("sum(range(10**15))", 0.1)
    assert is_gone(pid)
    assert workers.call("6 * 7", PATIENCE) == 42


def once(marker, code):
    """Code that runs in the first worker that is asked, and in no other."""
    marker = repr(str(marker))
    return f"42 if __import__('os').path.exists({marker}) else (open({marker}, 'w'), {code})"


def test_neither_starting_nor_waiting_counts_against_the_limit(workers, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import time\nwhile time.process_time() < 0.3: pass")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert workers.call("__import__('time').sleep(0.5) or 42", 0.1) == 42


def test_a_call_over_its_limit_is_stopped_however_soon_it_ends(workers):
    with pytest.raises(Interrupted, match="clock"):
        workers.call("sum(range(10**5))", 1e-6)


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGSTOP"])
def test_a_call_whose_worker_is_killed_or_stopped_is_tried_again(workers, tmp_path, monkeypatch, name):
    monkeypatch.setattr(module, "PATIENCE", 0.3)
    code = f"__import__('signal').raise_signal(__import__('signal').{name})"
    assert workers.call(once(tmp_path / "asked", code), PATIENCE) == 42


@pytest.mark.parametrize(("code", "cause"), [("1 / 0", "failed"), ("sum(range(10**15))", "clock")])
def test_what_would_only_happen_again_is_not_tried_again(workers, tmp_path, code, cause):
    with pytest.raises(Interrupted, match=cause):
        workers.call(once(tmp_path / "asked", code), 0.1)


def test_a_worker_that_sleeps_for_ever_or_takes_no_request_hangs_nothing(workers, monkeypatch):
    monkeypatch.setattr(module, "PATIENCE", 0.3)
    with pytest.raises(Interrupted, match="stood still"):
        workers.call("__import__('time').sleep(1000)", PATIENCE)
    psutil.Process(workers.call(PID, PATIENCE)).suspend()
    assert workers.call(f"len({'x' * 10**6!r})", PATIENCE) == 10**6


def test_a_function_may_lie_in_a_folder(tmp_path):
    (tmp_path / "answers.py").write_text("def double(x): return 2 * x")
    with closing(Workers("answers:double", [tmp_path])) as workers:
        assert workers.call(21, PATIENCE) == 42


def test_a_crash_costs_one_call_and_the_death_of_an_idle_worker_none(workers):
    with pytest.raises(Interrupted, match=r"died \(status 7\)"):
        workers.call("__import__('os')._exit(7)", PATIENCE)
    pid = workers.call(PID, PATIENCE)
    psutil.Process(pid).kill()
    wait_until(lambda: is_gone(pid))
    time.sleep(0.1)
    assert workers.call("6 * 7", PATIENCE) == 42


def test_memory_is_bounded_between_calls_and_during_them(workers, monkeypatch):
    monkeypatch.setattr(module, "RETIRING_SIZE", 1)
    assert workers.call(PID, PATIENCE) != workers.call(PID, PATIENCE)
    monkeypatch.setattr(module, "MEMORY_LIMIT", 60 * module.MEGABYTE)
    with pytest.raises(Interrupted, match="60 MB"):
        workers.call("(b'x' * 10**8, __import__('time').sleep(1000))", PATIENCE)


def test_calls_run_side_by_side_and_closing_interrupts_them(workers, tmp_path):
    code = f"open({str(tmp_path)!r} + '/' + str({PID}), 'w') and __import__('time').sleep(1000)"
    with ThreadPoolExecutor(2) as threads:
        calls = [threads.submit(workers.call, code, PATIENCE) for _ in range(2)]
        wait_until(lambda: len(list(tmp_path.iterdir())) == 2)
        workers.close()
    assert all(isinstance(call.exception(), Interrupted) for call in calls)
    assert all(is_gone(int(file.name)) for file in tmp_path.iterdir())


@pytest.mark.parametrize(("work", "seconds"), [("while True: pass", 1000), ("sum(range(10**15))", 0.5)])
def test_a_busy_worker_dies_with_a_parent_that_is_killed(tmp_path, work, seconds):
    task = f"import os; open('pid', 'w').write(str(os.getpid()))\n{work}"
    script = tmp_path / "unguarded.py"
    script.write_text(
        f"from chalkcheck.check.pool import Workers\nWorkers('builtins:exec').call({task!r}, {seconds})"
    )
    with subprocess.Popen([sys.executable, script], cwd=tmp_path) as parent:
        wait_until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        parent.kill()
    wait_until(lambda: is_gone(int((tmp_path / "pid").read_text())))
