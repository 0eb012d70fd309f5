"""Graphs from networkx, as objects and as files."""

import pickle

import networkx as nx
import pytest

from grundy import Game, InputError


def test_a_directed_graph_is_a_game_of_tokens():
    graph = nx.DiGraph([("New York", "b"), ("New York", (0, 1)), ("b", (0, 1))])
    graph.add_node('say "x"')
    game = pickle.loads(pickle.dumps(Game(graph)))
    assert [game.solve(node).grundy for node in graph] == [2, 1, 0, 0]
    assert game.solve("b", (0, 1), "New York").grundy == 3
    assert game.mode == "built-in"


def test_an_undirected_edge_goes_both_ways():
    assert Game(nx.path_graph(2)).solve(1).outcome == "draw"


def test_node_kayles_takes_a_graph_with_lone_vertices():
    graph = nx.disjoint_union(nx.path_graph(5), nx.empty_graph(1))
    assert Game("node-kayles", graph=graph).solve().grundy == 3 ^ 1


def test_nodes_that_print_alike_are_refused():
    with pytest.raises(InputError, match='both called "1"'):
        Game(nx.DiGraph([(1, "1")]))


def test_an_ambiguous_file_names_the_keyword_that_settles_it(tmp_path):
    path = tmp_path / "g.txt"
    path.write_text("0 1 2\n1 2\n")
    with pytest.raises(InputError, match='graph_format="adjacency"'):
        Game(f"graph:{path}")
    assert Game(f"graph:{path}", graph_format="adjacency").solve(0).grundy == 2
