"""Sort amphipods into their rooms. None is an empty place, and moves come as a dict of costs."""

ENERGY = {"A": 1, "B": 10, "C": 100, "D": 1000}
DOORS = {"A": 2, "B": 4, "C": 6, "D": 8}
DEPTH = 2
start = ((None,) * 11, (("B", "A"), ("C", "D"), ("B", "C"), ("D", "A")))


def clear(hall, a, b):
    lo, hi = sorted((a, b))
    return all(hall[i] is None for i in range(lo, hi + 1) if i != a)


def put(items, i, value):
    return (*items[:i], value, *items[i + 1 :])


def moves(state):
    hall, rooms = state
    result = {}
    for i, pod in enumerate(hall):
        if pod is None:
            continue
        k = "ABCD".index(pod)
        if set(rooms[k]) <= {pod} and clear(hall, i, DOORS[pod]):
            steps = abs(i - DOORS[pod]) + DEPTH - len(rooms[k])
            result[put(hall, i, None), put(rooms, k, (pod,) + rooms[k])] = steps * ENERGY[pod]
    for k, (name, room) in enumerate(zip("ABCD", rooms, strict=True)):
        if any(p != name for p in room):
            pod, *rest = room
            for i in set(range(11)) - set(DOORS.values()):
                if clear(hall, DOORS[name], i):
                    steps = abs(i - DOORS[name]) + DEPTH - len(rest)
                    result[put(hall, i, pod), put(rooms, k, tuple(rest))] = steps * ENERGY[pod]
    return result


def is_goal(state):
    return all(room == (name,) * DEPTH for name, room in zip("ABCD", state[1], strict=True))
