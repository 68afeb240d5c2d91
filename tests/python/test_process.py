"""Signals, threads, forks, paused listings and lifetimes."""

import ctypes.util
import gc
import itertools
import math
import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

import gmine
from gmine import _worker

# Its 8-vertex paths could never all be listed.
ENDLESS = nx.complete_graph(100)


def test_ctrl_c_stops_an_endless_job_and_the_context_lives_on(run_script, device):
    script = """
        import os, signal, sys, threading, warnings
        import numpy as np, gmine
        warnings.simplefilter("ignore")
        signal.signal(signal.SIGINT, signal.default_int_handler)
        edges = np.random.default_rng(1).integers(3000, size=(300_000, 2))
        graph = gmine.Graph(edges, context=gmine.Context(device=sys.argv[1]))
        before = graph.match("triangle")
        for job in (lambda: graph.motifs(4, samples=10**6), lambda: sum(1 for _ in graph.list_matches("8-path"))):
            try:
                threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
                job()
            except KeyboardInterrupt:
                print(graph.match("triangle") == before)
    """
    assert run_script(script, device) == "True\nTrue"


def test_an_interruption_at_any_moment_leaves_the_context_usable(run_script, device):
    script = """
        import itertools, random, signal, sys, time, gmine
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        random.seed(1)
        context = gmine.Context(device=sys.argv[1], threads=1)
        edges = list(itertools.combinations(range(8), 2))
        counts = {gmine.Graph(edges, context=context).match("triangle")}
        for _ in range(1500):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 1e-3))
                while signal.getitimer(signal.ITIMER_REAL)[0]:
                    counts.add(len(list(gmine.Graph(edges, context=context).list_matches("triangle"))))
                    gmine.Context(threads=1)
                # The signal may still be on its way.
                time.sleep(10)
                sys.exit("an interruption was lost")
            except KeyboardInterrupt:
                pass
            counts.add(gmine.Graph(edges, context=context).match("triangle"))
        print(counts)
    """
    assert run_script(script, device) == "{56}"


def test_dropping_an_object_runs_no_python_function(run_script, device):
    """Ctrl-C would be lost in one. A generator goes on only to let go of what it holds."""
    script = """
        import gc, itertools, sys, gmine
        context = gmine.Context(device=sys.argv[1])
        graph = gmine.Graph(itertools.combinations(range(100), 2), context=context)
        rows = graph.list_matches("8-path")
        objects = [gmine.Context(), graph.count_cliques(3), gmine.Graph([(0, 1)], context=context), rows, next(rows)]
        calls = set()

        def note(frame, event, function):
            if event in ("call", "c_call") and frame.f_code.co_name != "<module>":
                calls.add(frame.f_code.co_name if event == "call" else function.__name__)

        sys.setprofile(note)
        del objects, rows
        sys.setprofile(None)
        # The listing was endless, so this shows that it has stopped.
        triangles = graph.match("triangle")
        gc.collect()
        sys.setprofile(note)
        del graph, context
        gc.collect()
        sys.setprofile(None)
        print(triangles, calls - {"stream", "_stream_rows"})
    """
    assert run_script(script, device) == "161700 set()"


def test_a_graph_in_a_cycle_is_freed_before_its_context(run_script):
    script = """
        import gc, gmine
        from gmine import _handle
        cycle = [gmine.Graph([(0, 1)], context=gmine.Context(device="cpu"))]
        worker = cycle[0].context._worker
        close, worker.close = worker.close, lambda: (print(len(_handle._contexts)), close())
        cycle.append(cycle)
        del cycle
        gc.collect()
        worker._ended.get()
    """
    assert run_script(script) == "0"


def test_more_threads_than_the_address_space_holds(run_script):
    script = """
        import logging, resource, sys, numpy as np, gmine
        logging.basicConfig(level=logging.INFO, stream=sys.stdout, format="%(message)s")
        ring = np.arange(200_000)
        edges = np.concatenate([np.column_stack([ring, np.roll(ring, step)]) for step in (1, 2)])
        context = gmine.Context(device="cpu", threads=1000)
        with open("/proc/self/statm") as pages:
            used = int(pages.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (600 << 20), resource.getrlimit(resource.RLIMIT_AS)[1]))
        graph = gmine.Graph(edges, context=context)
        print(graph.count_cliques(3).counts[3], len(graph.orbits()))
    """
    *notes, counts = run_script(script).splitlines()
    assert counts == "200000 200000"
    assert any("of 1000 threads, since the system has no room" in note for note in notes)


def test_threads_leave_the_one_core_that_openmp_bound_the_caller_to(run_script, monkeypatch):
    cores = len(os.sched_getaffinity(0))
    if cores < 2 or not ctypes.util.find_library("gomp"):
        pytest.skip("it takes two cores and libgomp")
    monkeypatch.setenv("OMP_PROC_BIND", "true")
    script = """
        import ctypes, os, numpy as np
        ctypes.CDLL("libgomp.so.1", ctypes.RTLD_GLOBAL)
        import gmine
        before = set(os.listdir("/proc/self/task"))
        graph = gmine.Graph(np.arange(400_000).reshape(-1, 2), context=gmine.Context(device="cpu", threads=2))
        started = set(os.listdir("/proc/self/task")) - before
        print(len(os.sched_getaffinity(0)), max(len(os.sched_getaffinity(int(thread))) for thread in started))
    """
    assert run_script(script) == f"1 {cores}"


def test_a_cancellation_that_comes_late_does_not_hit_the_next_call(context):
    graph = gmine.Graph(nx.complete_graph(5), context=context)
    _worker.quick.gmine_context_cancel(context._worker.context)
    assert graph.match("triangle") == 10


def test_threads_share_a_context(context):
    def cliques(n):
        graph = gmine.Graph(nx.complete_graph(n), context=context)
        with pytest.raises(gmine.ArgumentError, match=f"'x{n}'"):
            graph.count_cliques(f"x{n}")
        return graph.count_cliques(4).counts[4], sum(1 for _ in graph.list_matches("4-clique"))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cliques, range(4, 24))) == [(math.comb(n, 4),) * 2 for n in range(4, 24)]


def test_a_listing_is_lazy_and_stops_when_dropped(context):
    graph = gmine.Graph(ENDLESS, context=context)
    assert len(set(itertools.islice(graph.list_matches("8-path"), 1000))) == 1000
    assert len(list(graph.list_matches("8-path", limit=5))) == 5
    assert graph.match("triangle") == math.comb(100, 3)


def test_other_calls_work_in_the_middle_of_a_listing(context):
    graph = gmine.Graph(nx.complete_graph(100), context=context)
    rows = graph.list_matches("triangle")
    first = next(rows)
    assert gmine.Graph(itertools.combinations(first, 2), context=context).match("triangle") == 1
    assert len({first, *rows}) == math.comb(100, 3)


def test_a_call_behind_an_endless_listing_fails_in_its_thread_and_waits_in_another(context):
    graph = gmine.Graph(ENDLESS, context=context)
    rows = graph.list_matches("8-path")
    next(rows)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(graph.match, "triangle")
        try:
            with pytest.raises(gmine.Error, match="close its iterator"):
                graph.info()
            assert len(next(rows)) == 8
        finally:
            rows.close()
        assert waiting.result() == math.comb(100, 3)


def test_exit_in_the_middle_of_a_listing(run_script, device):
    script = """
        import itertools, sys, gmine
        graph = gmine.Graph(itertools.combinations(range(100), 2), context=gmine.Context(device=sys.argv[1]))
        rows = graph.list_matches("8-path")
        print(len(next(rows)))
    """
    assert run_script(script, device) == "8"


FORKING = """
    import multiprocessing, sys, warnings
    import numpy as np, gmine
    warnings.simplefilter("ignore", DeprecationWarning)
    ring = np.arange(100_000)
    edges = np.concatenate([np.column_stack([ring, np.roll(ring, step)]) for step in (1, 2)])
    context = gmine.Context(device=sys.argv[1], threads=3)
    inherited = gmine.Graph(edges, context=context)
    assert inherited.match("triangle") == len(ring)

    def count(case):
        try:
            if case == "auto":
                context.set(device="auto", memory_mode="gpu")
            graph = inherited if case == "inherited" else gmine.Graph(edges, context=context)
            table = graph.count_cliques(3)
            return f"{table.counts[3]}-{table.report['run.device']}"
        except gmine.DeviceError as error:
            return "refused" if "forked after CUDA" in str(error) else str(error)

    with multiprocessing.get_context("fork").Pool(2) as pool:
        print(*(pool.apply(count, [case]) for case in ["inherited", "new", "auto"]))
    assert inherited.match("triangle") == len(ring)
"""


def test_forked_workers(run_script, device):
    # A child whose parent kept off the GPU may start it.
    fresh = "cuda:0" if gmine.devices()["supported"][:1] == ["yes"] else "cpu"
    expected = ["refused", "refused", "100000-cpu"] if device == "cuda" else ["100000-cpu"] * 2 + [f"100000-{fresh}"]
    assert run_script(FORKING, device).split() == expected


def test_a_worker_forked_after_pytorch_took_the_gpu(run_script):
    if not pytest.importorskip("torch").cuda.is_available() or not gmine.devices():
        pytest.skip("there is no usable GPU")
    script = """
        import multiprocessing, warnings, torch, gmine
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.zeros(1, device="cuda")

        def place(device):
            try:
                context = gmine.Context(device=device, memory_mode="gpu")
                return gmine.Graph([(0, 1)], context=context).count_cliques().report["run.device"]
            except gmine.DeviceError as error:
                return "refused" if "forked after CUDA" in str(error) else str(error)

        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(*pool.map(place, ["auto", "cuda"]))
    """
    assert run_script(script) == "cpu refused"


def test_a_listing_stays_with_the_parent_of_a_fork(run_script):
    script = """
        import itertools, os, warnings, gmine
        warnings.simplefilter("ignore", DeprecationWarning)
        graph = gmine.Graph(itertools.combinations(range(100), 2), context=gmine.Context(device="cpu"))
        rows = graph.list_matches("8-path")
        next(rows)
        if os.fork() == 0:
            print(graph.match("triangle"))
            try:
                list(rows)
            except gmine.Error as error:
                print(error)
        else:
            print(os.wait()[1], len(next(rows)))
    """
    assert run_script(script) == "161700\na listing cannot go on in a forked process\n0 8"


def test_small_graphs_give_their_memory_back(device):
    context = gmine.Context(device=device)
    edges = np.random.default_rng(1).integers(50, size=(200, 2))

    def peaks():
        report = gmine.Graph(edges, context=context).count_cliques(3).report
        return int(report["run.peak_host_bytes"]) + int(report["run.peak_device_bytes"])

    first = peaks()
    assert [peaks() for _ in range(300)][-1] < first + 300 * 1000


def test_a_graph_keeps_its_context_and_the_thread_ends_with_both(device):
    graph = gmine.Graph(nx.complete_graph(5), context=gmine.Context(device=device))
    worker = graph.context._worker
    rows = graph.list_matches("triangle")
    del graph
    gc.collect()
    assert len(list(rows)) == 10
    worker._ended.get(timeout=60)
    assert worker not in _worker._workers


def test_pickling_a_graph_says_what_to_do():
    with pytest.raises(TypeError, match=r"save\(\)"):
        pickle.dumps(gmine.Graph([(0, 1)]))


def test_only_numpy_is_imported(run_script):
    script = """
        import sys, gmine
        gmine.Graph([(0, 1)]).orbits()
        print(sys.modules.keys() & {"igraph", "networkx", "pandas", "scipy", "torch", "typing_extensions"})
    """
    assert run_script(script) == "set()"
