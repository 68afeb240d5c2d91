"""PyTorch and gmine in one process. Older releases of PyTorch load an old libgomp for all of it."""

import importlib.util

import pytest

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")
in_both_orders = pytest.mark.parametrize("modules", ["torch, gmine", "gmine, torch"])

# The graphs are large enough for gmine to start its threads, and PyTorch's matrices for PyTorch's.
PRELUDE = """
        import {modules}, warnings
        warnings.simplefilter("ignore")
        torch.set_num_threads(2)

        def random_edges(seed):
            return torch.randint(1500, (2, 300_000), generator=torch.Generator().manual_seed(seed))

        def by_gmine(edges):
            graph = gmine.Graph(edges, context=gmine.Context(device="cpu", threads=3))
            return graph.count_cliques(3).counts[3]

        def by_torch(edges):
            matrix = torch.zeros(1500, 1500, dtype=torch.float64)
            matrix[edges[0], edges[1]] = matrix[edges[1], edges[0]] = 1
            matrix.fill_diagonal_(0)
            return int((matrix @ matrix * matrix).sum()) // 6
"""


@in_both_orders
def test_both_count_the_triangles_of_a_tensor(run_script, modules):
    script = """
        print([by_gmine(edges) == by_torch(edges) > 0 for edges in map(random_edges, range(3))])
    """
    assert run_script(PRELUDE.format(modules=modules) + script) == "[True, True, True]"


@in_both_orders
def test_forked_workers_count_after_their_parent_has(run_script, modules):
    script = """
        class Counts(torch.utils.data.Dataset):
            def __len__(self):
                return 4

            def __getitem__(self, seed):
                return by_gmine(random_edges(seed))

        expected = [by_torch(random_edges(seed)) for seed in range(4)]
        loader = torch.utils.data.DataLoader(Counts(), batch_size=None, num_workers=2, multiprocessing_context="fork")
        for _ in range(2):
            print(by_gmine(random_edges(0)) == expected[0], list(loader) == expected)
    """
    assert run_script(PRELUDE.format(modules=modules) + script) == "True True\nTrue True"
