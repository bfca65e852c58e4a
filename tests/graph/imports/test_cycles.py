from graph.imports.cycles import Digraph

GRAPH = Digraph({"a": "bx", "b": "ca", "c": "d", "d": "cz", "x": "d", "e": "a"})


def test_tangles_are_the_strongly_connected_nodes():
    found = GRAPH.strongly_connected
    groups = {"".join(sorted(node for node in found if found[node] == leader)) for leader in found.values()}
    assert groups == {"ab", "cd", "e", "x"}


def test_the_shortest_path_takes_only_edges_that_hold():
    assert "".join(GRAPH.shortest_path("e", "z", lambda *_: True)) == "eaxdz"
    assert "".join(GRAPH.shortest_path("e", "z", lambda *edge: edge != ("x", "d"))) == "eabcdz"
    assert GRAPH.shortest_path("z", "e", lambda *_: True) == []


def test_a_long_ring_needs_no_recursion():
    ring = Digraph({str(number): [str((number + 1) % 5000)] for number in range(5000)})
    assert (len(set(ring.strongly_connected.values())), len(ring.shortest_path("1", "0", lambda *_: True))) == (1, 5000)
