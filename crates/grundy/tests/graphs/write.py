"""Writes the files in this folder, with networkx 3.6 and Graphviz 2.43. Run it here."""

import subprocess
import sys
from pathlib import Path

import networkx as nx

sys.argv = ["write.py"]
moves = nx.DiGraph([(3, 2), (0, 1), (0, 2), (1, 2), (4, 0), (4, 3)])
nx.write_edgelist(moves, "moves.txt")
nx.set_edge_attributes(moves, 2, "weight")
nx.write_edgelist(moves, "moves_with_data.txt")
nx.write_edgelist(moves, "moves_with_data.csv", delimiter=",")
nx.write_weighted_edgelist(moves, "moves.edgelist")
nx.write_adjlist(moves, "moves_adjacency.txt")
nx.nx_pydot.write_dot(moves, "moves.dot")
subprocess.run(["dot", "-Tdot", "moves.dot", "-o", "moves_laid_out.gv"], check=True)

grid = nx.grid_2d_graph(3, 3)
nx.write_edgelist(grid, "grid.txt")
nx.write_edgelist(grid, "grid.edgelist", data=False)
nx.write_graph6(grid, "grid_graph6.txt")
Path("grid.s6").write_bytes(nx.to_sparse6_bytes(grid, header=False))
subprocess.run(["gvgen", "-g3,3", "-o", "grid.gv"], check=True)
nx.write_graph6(nx.path_graph(70), "path.g6", header=False)
nx.write_sparse6(nx.path_graph(70), "path.s6")
