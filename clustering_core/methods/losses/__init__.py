"""The losses of the named methods: pure functions of tensors, none of which waits for a GPU."""
