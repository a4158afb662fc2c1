"""A unit's path is its ancestors' ids and its own, so a subtree is one index range."""

from struct import unpack

WIDTH = 8


def child_path(parent_path: str, unit_id: int) -> str:
    return f"{parent_path}{unit_id:0{WIDTH}x}"


def ids_in(path: str) -> list[int]:
    """From the top unit down to the unit itself."""
    return list(unpack(f">{len(path) // WIDTH}I", bytes.fromhex(path)))


def subtree_range(path: str) -> tuple[str, str]:
    """For `path__range`: the unit and all below it."""
    return path, f"{path}~"
