"""Paint a vertex of a ring red or blue. Neighbours may not get the same colour."""

SIZE = 16


def moves(red, blue):
    blank = (1 << SIZE) - 1 & ~(red | blue)
    while blank:
        vertex = blank & -blank
        blank -= vertex
        near = vertex << 1 | vertex >> 1 | vertex << SIZE - 1 | vertex >> SIZE - 1
        if not red & near:
            yield red | vertex, blue
        if not blue & near:
            yield red, blue | vertex
