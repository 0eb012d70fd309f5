"""Put one stack on another of the same height or colour. A stack is (height, top colour)."""


def start(colours, coins):
    return tuple((1, colour) for colour in range(colours) for _ in range(coins))


def moves(stacks):
    found = set()
    for i, (height, colour) in enumerate(stacks):
        for j, (lower_height, lower_colour) in enumerate(stacks):
            if i != j and (height == lower_height or colour == lower_colour):
                rest = [stack for k, stack in enumerate(stacks) if k != i and k != j]
                found.add(tuple(sorted([*rest, (height + lower_height, colour)])))
    return sorted(found)
