"""The store on disk, background jobs and edits."""
