"""The errors that every interface shows to the user as one sentence."""

OUT_OF_MEMORY = "There was not enough memory: try fewer items, or a smaller batch size."


class InputError(ValueError):
    """A problem that the user can fix. The message is one plain sentence that names the cause."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [f"InputError: {self}"]


def is_out_of_memory(error: Exception) -> bool:
    """Told without importing torch, which has a class for it on CUDA, but not on the CPU or MPS."""
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return True
    signs = ("DefaultCPUAllocator", "MPS backend out of memory")
    return isinstance(error, RuntimeError) and any(sign in str(error) for sign in signs)
